import { readdirSync } from 'node:fs';

/** The modules in a folder, in order and without their extension, whether they are source or built. */
export function moduleNames(folder: URL): string[] {
  return readdirSync(folder)
    .flatMap((file) => /^([\w-]+)\.[jt]s$/.exec(file)?.[1] ?? [])
    .sort();
}

// `npm run test:packaging [-- clone pack git]`: uses the committed project as a new user would, outside the
// checkout. Each way installs SQLite anew, which takes minutes where it has to be compiled.
import { deepStrictEqual, equal, match, ok } from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** Without what `npm run` adds, through which the checkout's own packages could be found. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(REPRICE_|npm_(?!config_(registry|cache|userconfig)))/.test(name),
    ),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules/.bin'))
    .join(delimiter),
};

function run(cwd: string, command: string, ...args: string[]): string {
  console.error(`$ ${command} ${args.join(' ')}`);
  return execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

async function checkServe(cwd: string, command: string, ...args: string[]): Promise<void> {
  const server = spawn(command, [...args, '--port', '0'], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const url = /listening on (http[^,]+)/.exec(line)?.[1];
      if (!url) continue;
      equal((await fetch(`${url}/health`)).status, 200);
      deepStrictEqual(((await (await fetch(`${url}/v1/prices`)).json()) as any).items, []);
      match(await (await fetch(url)).text(), /<script/, 'The console is served');
      return;
    }
    throw new Error('The server ended before it listened');
  } finally {
    server.stdout.resume();
    if (server.exitCode === null) process.kill(-Number(server.pid), 'SIGTERM');
    await closed;
  }
}

/** Packs the source, removes the clone that it came from, and installs the tarball. */
async function checkInstall(folder: string, sourceOf: (clone: string) => string): Promise<void> {
  const clone = freshClone(folder);
  const tarball = run(folder, 'npm', 'pack', '--silent', sourceOf(clone)).trim();
  rmSync(clone, { recursive: true });
  const prefix = join(folder, 'prefix');
  run(
    folder,
    'npm',
    'install',
    '--global',
    '--allow-scripts=better-sqlite3',
    '--prefix',
    prefix,
    `./${tarball}`,
  );
  const reprice = join(prefix, 'bin/reprice');
  match(run(folder, reprice, 'demo', '--prices', '2000'), /Repriced 2,000 prices/);
  await checkServe(folder, reprice, 'serve');
  ok(
    !existsSync(join(prefix, 'lib/node_modules/reprice/node_modules/tsx')),
    'Only what is needed to run is installed',
  );
}

function freshClone(folder: string): string {
  run(folder, 'git', 'clone', '--quiet', CHECKOUT, 'clone');
  return join(folder, 'clone');
}

const WAYS: Record<string, (folder: string) => Promise<void>> = {
  async clone(folder) {
    const clone = freshClone(folder);
    match(run(clone, 'npm', 'run', 'demo', '--', '--prices', '2000'), /Repriced 2,000 prices/);
    await checkServe(clone, 'npm', 'start', '--');
    equal(run(clone, 'git', 'status', '--short'), '');
  },
  pack: (folder) => checkInstall(folder, (clone) => clone),
  git: (folder) => checkInstall(folder, (clone) => `git+${pathToFileURL(clone)}`),
};

for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
  ok(Object.hasOwn(WAYS, way), `The ways are ${Object.keys(WAYS).join(', ')}`);
  const folder = mkdtempSync(join(tmpdir(), 'reprice-packaging-'));
  try {
    await WAYS[way](folder);
    console.log(`${way}: ok`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

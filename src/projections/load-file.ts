import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { PROJECTION_NAME } from '../../schemas/projection.js';
import { messageOf, RepriceError } from '../errors.js';
import type { Projection, VersionedProjection } from './projection.js';

const Callback = Type.Function([], Type.Unknown());
const ProjectionModule = Type.Object({
  name: Type.String({ pattern: PROJECTION_NAME }),
  version: Type.Optional(Type.String({ minLength: 1, maxLength: 100 })),
  batchSize: Type.Optional(Type.Integer({ minimum: 1, maximum: 100_000 })),
  timeoutSeconds: Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: 3600 })),
  handle: Callback,
  reset: Type.Optional(Callback),
  close: Type.Optional(Callback),
});

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;

/** A user's projection: the module's default export, or else the module itself. */
export async function loadProjectionFile(file: string): Promise<VersionedProjection> {
  const path = resolve(file);
  const refuse = (reason: string): RepriceError =>
    new RepriceError('cannot_start', `Cannot load the projection ${file}: ${reason}`);
  if (!isFile(path)) throw refuse('there is no such file');
  const module = await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw refuse(messageOf(error));
  });
  const projection: Projection = module.default ?? { ...module };
  // Read one by one, since the methods of a class are not its instance's own.
  const members = Object.keys(ProjectionModule.properties).map((key) => [
    key,
    projection[key as keyof Projection],
  ]);
  const problem = Value.Errors(ProjectionModule, Object.fromEntries(members)).First();
  if (problem) throw refuse(`${problem.path.slice(1)}: ${problem.message}`);
  return {
    name: projection.name,
    version: projection.version ?? hashOfCode(path),
    batchSize: projection.batchSize,
    timeoutSeconds: projection.timeoutSeconds,
    handle: (prices, context) => projection.handle(prices, context),
    reset: () => projection.reset?.(),
    close: () => projection.close?.(),
  };
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Covers the files that it imports by relative path. Their places do not count, so a move rebuilds nothing. */
function hashOfCode(entry: string): string {
  const hash = createHash('sha256');
  const paths = new Set([entry]);
  for (const path of paths) {
    const code = readFileSync(path, 'utf8');
    hash.update(code);
    for (const [, specifier] of code.matchAll(RELATIVE_IMPORT)) {
      const imported = resolve(dirname(path), specifier);
      const found = [imported, `${imported}.js`].find(isFile);
      if (found) paths.add(found);
    }
  }
  return hash.digest('hex').slice(0, 12);
}

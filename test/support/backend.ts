import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Test } from 'tap';
import { openEmbedded } from '../../src/backends/embedded/index.js';
import { createLog } from '../../src/log.js';
import type { Backend } from '../../src/ports.js';

export const testLog = createLog(process.env.TEST_LOG ?? 'silent');

/** A directory that is removed after everything that the test opens later has closed. */
export function temporaryDirectory(t: Test) {
  const directory = mkdtempSync(join(tmpdir(), 'reprice-test-'));
  t.teardown(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/**
 * An empty back end that closes with the test. It is the embedded one, unless TEST_BACKEND names a module
 * that exports an `openTestBackend` of its own.
 */
export async function openTestBackend(t: Test): Promise<Backend> {
  const other = process.env.TEST_BACKEND;
  if (other) return (await import(pathToFileURL(resolve(other)).href)).openTestBackend(t);
  const backend = openEmbedded({ directory: temporaryDirectory(t), log: testLog });
  t.teardown(backend.close);
  return backend;
}

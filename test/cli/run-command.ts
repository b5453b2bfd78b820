import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Test } from 'tap';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export interface RunOptions {
  env?: Record<string, string>;
  input?: string | Buffer;
  cwd?: string;
}

export function spawnCommand(args: string[], { env, cwd }: RunOptions = {}) {
  return spawn(process.execPath, [MAIN, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
}

/** Runs the built `reprice`, as a process of its own, to its end. */
export async function runCommand(args: string[], options: RunOptions = {}) {
  const child = spawnCommand(args, options);
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr };
}

/** Starts `reprice serve` on a free port, and kills it when the test ends. */
export async function startServe(t: Test, data: string, flags: string[] = []) {
  const child = spawnCommand(['serve', '--port', '0', '--data', data, '--log-level', 'error', ...flags]);
  const closed = once(child, 'close');
  const stderr = text(child.stderr);
  t.teardown(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      const found = /http:\/\/[\d.:]+\d/.exec(String(chunk));
      if (found) resolve(found[0]);
    });
    void closed.then(async () => reject(new Error(await stderr)));
  });
  return { url, child, closed };
}

export function scratchFolder(t: Test): string {
  const folder = mkdtempSync(join(tmpdir(), 'reprice-command-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

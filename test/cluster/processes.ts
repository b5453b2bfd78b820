import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import type { Test } from 'tap';
import { runCommand, spawnCommand } from '../cli/run-command.js';
import type { Env } from './installation.js';

export interface Daemon {
  child: ChildProcess;
  /** The line by which it said that it had started. */
  announcement: string;
  /** What it has logged so far. */
  logLines: string[];
  /** Resolves to its exit code. */
  stop(signal: NodeJS.Signals): Promise<number | null>;
}

/** Starts `reprice api` or `reprice worker` as a process, which is killed when the test ends. */
export async function startDaemon(t: Test, env: Env, ...args: string[]): Promise<Daemon> {
  const child = spawnCommand(args, { env: env as Record<string, string> });
  const closed = once(child, 'close');
  const logLines: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    logLines.push(line);
    if (process.env.TEST_LOG) console.error(line);
  });
  const stop = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    return (await closed)[0];
  };
  t.teardown(() => stop('SIGKILL'));
  const [announcement] = await Promise.race([
    once(createInterface({ input: child.stdout }), 'line'),
    closed.then(() => Promise.reject(new Error(`reprice ${args[0]} ended:\n${logLines.join('\n')}`))),
  ]);
  return { child, announcement, logLines, stop };
}

export async function startApi(t: Test, env: Env, ...flags: string[]): Promise<Daemon & { url: string }> {
  const daemon = await startDaemon(t, env, 'api', '--port', '0', ...flags);
  return { ...daemon, url: daemon.announcement.slice(daemon.announcement.indexOf('http')) };
}

/** Runs a command that must succeed, and returns what it printed under `--json`. */
export async function reprice(env: Env, ...args: string[]): Promise<any> {
  const { code, stdout, stderr } = await runCommand(['--json', ...args], {
    env: env as Record<string, string>,
  });
  if (code !== 0) throw new Error(`reprice ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}

/** Polls for a state of other processes, which send no event. */
export async function until<Value>(read: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (;;) {
    const value = await read();
    if (value) return value;
    await delay(100);
  }
}

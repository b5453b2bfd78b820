import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { messageOf } from '../src/errors.js';
import { watchPeak } from './usage.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

type Variables = Record<string, string>;

/** The caller's own REPRICE_* variables would change the defaults, or point at a real catalogue. */
function environment(variables: Variables): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('REPRICE_'));
  return { ...Object.fromEntries(inherited), ...variables };
}

/** Runs the built command to its end, and returns what it printed under `--json`. */
export async function reprice<Reply>(
  args: string[],
  variables: Variables = {},
): Promise<{ reply: Reply; peakBytes: number }> {
  const options = { env: environment(variables), maxBuffer: 1 << 28 };
  const running = promisify(execFile)(process.execPath, [MAIN, '--json', ...args], options);
  const peak = watchPeak(Number(running.child.pid));
  try {
    return { reply: JSON.parse((await running).stdout), peakBytes: peak() };
  } catch (error) {
    peak();
    throw new Error(`${messageOf(error)}${(error as { stdout?: string }).stdout?.slice(0, 2000) ?? ''}`);
  }
}

/** A command that runs until it is stopped. */
export interface Daemon {
  pid: number;
  /** The part of its output that showed it to be ready. */
  announcement: string;
  stop(): Promise<void>;
}

function announcementOf(child: ChildProcess, ready: RegExp): Promise<string> {
  const recent: string[] = [];
  return new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      if (!input) continue;
      createInterface({ input }).on('line', (line) => {
        if (recent.push(line) > 20) recent.shift();
        if (/"level":(50|60|"error"|"fatal")/.test(line)) console.error(line);
        const match = ready.exec(line);
        if (match) resolve(match[0]);
      });
    }
    child.on('error', reject).on('close', (code, signal) => {
      const error = new Error(`reprice ended with ${code ?? signal}:\n${recent.join('\n')}`);
      if (!child.killed) console.error(error.message);
      reject(error);
    });
  });
}

export const LISTENING: RegExp = /http:\/\/127\.0\.0\.1:\d+/;

export async function startDaemon(args: string[], ready: RegExp, variables: Variables = {}): Promise<Daemon> {
  const child = spawn(process.execPath, [MAIN, ...args], {
    env: environment(variables),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);
  const closed = once(child, 'close').finally(() => process.off('exit', kill));
  const announcement = await announcementOf(child, ready);
  return {
    pid: Number(child.pid),
    announcement,
    stop: async () => {
      child.kill('SIGTERM');
      await closed;
    },
  };
}

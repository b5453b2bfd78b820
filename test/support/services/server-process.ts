import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

const START_TIMEOUT = 240_000;

export interface ServerDefinition {
  name: string;
  command: string;
  args: string[];
  options?: SpawnOptions;
  logFile: string;
  /** Asked again and again after a start. A rejection counts as not yet. */
  isReady(): Promise<boolean>;
  /** The process that does the work, where the command is only its launcher. */
  workingPid?(): number;
}

/** A server in a process group of its own. It keeps its ports and its files across restarts. */
export class ServerProcess {
  private child: ChildProcess | undefined;
  private readonly killOnExit = (): void => this.signal('SIGKILL');

  constructor(private readonly definition: ServerDefinition) {}

  get name(): string {
    return this.definition.name;
  }

  /** The process whose CPU time is the server's. */
  get pid(): number {
    if (this.child?.pid === undefined) throw new Error(`${this.name} is not running`);
    return this.definition.workingPid?.() ?? this.child.pid;
  }

  async start(): Promise<void> {
    const { command, args, options, logFile, isReady } = this.definition;
    const log = openSync(logFile, 'w');
    const child = spawn(command, args, { ...options, detached: true, stdio: ['ignore', log, log] });
    closeSync(log);
    await once(child, 'spawn');
    this.child = child;
    process.once('exit', this.killOnExit);
    const deadline = Date.now() + START_TIMEOUT;
    while (!(await isReady().catch(() => false))) {
      if (hasExited(child) || Date.now() > deadline) {
        await this.stop();
        throw new Error(`${this.name} did not start:\n${readFileSync(logFile, 'utf8').slice(-4000)}`);
      }
      await delay(200);
    }
  }

  /** Kills by default, as a crash would. */
  async stop(signal: 'SIGKILL' | 'SIGTERM' = 'SIGKILL'): Promise<void> {
    const child = this.child;
    if (!child) return;
    this.signal(signal);
    this.resume();
    if (!hasExited(child)) await once(child, 'exit');
    this.child = undefined;
    process.off('exit', this.killOnExit);
  }

  async restart(signal?: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  /** Leaves connections open and unanswered, as a network partition would. */
  pause(): void {
    this.signal('SIGSTOP');
  }

  resume(): void {
    this.signal('SIGCONT');
  }

  private signal(signal: NodeJS.Signals): void {
    if (this.child?.pid !== undefined && !hasExited(this.child)) process.kill(-this.child.pid, signal);
  }
}

export function hasExited(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** One server, and the `REPRICE_*` variables that point at it. */
export interface Service {
  server: ServerProcess;
  env: Record<string, string>;
}

export function heapFlags(megabytes: number): string[] {
  return [`-Xms${Math.min(megabytes, 256)}m`, `-Xmx${megabytes}m`, '-XX:+UseSerialGC'];
}

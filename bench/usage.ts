import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** The processes whose cost counts, by name. */
export type Processes = Record<string, number>;

export interface Usage {
  milliseconds: number;
  /** The sum of the processes' peak resident memory. It and the CPU times come from /proc, so need Linux. */
  peakBytes?: number;
  cpuSeconds?: Record<string, number>;
}

const HAS_PROC = process.platform === 'linux';
const TICKS_PER_SECOND = 100;
const RESET_PEAK_MEMORY = '5';

function cpuSecondsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

function peakBytesOf(pid: number): number {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
}

/** Follows a process that will end by itself, and whose peak cannot be read afterwards. */
export function watchPeak(pid: number): () => number {
  let peak = 0;
  const timer = setInterval(() => {
    if (HAS_PROC && existsSync(`/proc/${pid}`)) peak = peakBytesOf(pid) || peak;
  }, 100);
  return () => {
    clearInterval(timer);
    return peak;
  };
}

export async function time<Value>(
  work: () => Promise<Value>,
): Promise<{ value: Value; milliseconds: number }> {
  const start = performance.now();
  const value = await work();
  return { value, milliseconds: performance.now() - start };
}

/** Times `work`, with what it cost the processes meanwhile. */
export async function measure<Value>(
  processes: Processes,
  work: () => Promise<Value>,
): Promise<{ value: Value; usage: Usage }> {
  const watched = HAS_PROC ? Object.entries(processes) : [];
  for (const [, pid] of watched) writeFileSync(`/proc/${pid}/clear_refs`, RESET_PEAK_MEMORY);
  const before = watched.map(([, pid]) => cpuSecondsOf(pid));
  const { value, milliseconds } = await time(work);
  if (watched.length === 0) return { value, usage: { milliseconds } };
  const cpuSeconds = Object.fromEntries(
    watched.map(([name, pid], place) => [name, cpuSecondsOf(pid) - before[place]]),
  );
  const peakBytes = watched.reduce((sum, [, pid]) => sum + peakBytesOf(pid), 0);
  return { value, usage: { milliseconds, peakBytes, cpuSeconds } };
}

export async function diskBytesOf(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder, { recursive: true })) {
    // A running server may remove a file between the listing and this.
    bytes += (await stat(join(folder, name)).catch(() => undefined))?.size ?? 0;
  }
  return bytes;
}

export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((first, second) => first - second);
  return sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)];
}

/** The median time of several runs, for work that is too short to time once. */
export async function medianTime(runs: number, work: (run: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push((await time(() => work(run))).milliseconds);
  return percentile(times, 0.5);
}

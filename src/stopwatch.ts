import type { Stage, StageTimes } from '../schemas/stages.js';

/** Splits elapsed time among stages. It reports on the work and never steers it, so it needs no injected clock. */
export class Stopwatch {
  readonly times: StageTimes = {};
  #lapStart: number = performance.now();

  /** Books the time since the last lap. */
  lap(stage: Stage): void {
    const now = performance.now();
    this.times[stage] = (this.times[stage] ?? 0) + now - this.#lapStart;
    this.#lapStart = now;
  }
}

export function addTimes(total: StageTimes, more: StageTimes): StageTimes {
  const sum = { ...total };
  for (const [stage, time] of Object.entries(more) as [Stage, number][]) {
    sum[stage] = Math.round(((sum[stage] ?? 0) + time) * 100) / 100;
  }
  return sum;
}

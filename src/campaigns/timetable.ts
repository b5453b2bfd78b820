import type { CronExpression } from 'cron-parser';
import { LRUCache } from 'lru-cache';
import type { Run, Schedule } from '../../schemas/campaign.js';
import { DAY, SECOND } from '../clock.js';
import { type RunLength, readCron, readDuration, readTime } from './times.js';
import { WallClock } from './wall-clock.js';

const NEVER = Number.POSITIVE_INFINITY;
/** Repeats that touch may do so for ever. Past this many, the scheduler looks again when it gets there. */
const MOST_JOINED = 64;
const REMEMBERED_RUNS = 128;

interface Repeats {
  cron: CronExpression;
  length: RunLength;
}

/** The runs that follow from a schedule. The constructor refuses texts that it cannot read. */
export class Timetable {
  readonly startsAt: number;
  /** Infinite without an end. */
  readonly endsAt: number;
  readonly #wallClock: WallClock;
  readonly #repeats: Repeats | undefined;
  #runs: LRUCache<number, { run: Run | null }> | undefined;

  constructor({ startsAt, endsAt, timeZone, repeat }: Schedule) {
    this.#wallClock = new WallClock(timeZone);
    const zoned = timeZone === undefined ? undefined : this.#wallClock;
    this.startsAt = readTime('startsAt', startsAt, zoned);
    this.endsAt = endsAt === undefined ? NEVER : readTime('endsAt', endsAt, zoned);
    this.#repeats = repeat && { cron: readCron(repeat.cron), length: readDuration(repeat.duration) };
  }

  /** The run that covers this instant, or else the next. A run includes its start, and not its end. */
  runFrom(instant: number): Run | null {
    if (instant >= this.endsAt) return null;
    const repeats = this.#repeats;
    if (!repeats) return { start: this.startsAt, end: this.endsAt === NEVER ? null : this.endsAt };
    // Campaigns that share a schedule ask the same questions.
    this.#runs ??= new LRUCache({ max: REMEMBERED_RUNS });
    const known = this.#runs.get(instant) ?? { run: this.#joinedRunFrom(repeats, instant) };
    this.#runs.set(instant, known);
    return known.run;
  }

  runAfter({ end, continues }: Run): Run | null {
    return end === null || continues ? null : this.runFrom(end);
  }

  #joinedRunFrom(repeats: Repeats, instant: number): Run | null {
    const latest = this.#latestRepeat(repeats, instant);
    const first =
      latest && latest.end > instant
        ? latest
        : this.#repeatAfter(repeats, Math.max(instant, this.startsAt - 1));
    if (!first) return null;
    let { end } = first;
    for (let joined = 0; joined < MOST_JOINED; joined++) {
      const further = this.#latestRepeat(repeats, end)?.end ?? end;
      if (further <= end) return { start: first.start, end };
      end = further;
    }
    return { start: first.start, end, continues: true };
  }

  /** The last one to start by this instant, which is also the last of them to end. */
  #latestRepeat(repeats: Repeats, instant: number): { start: number; end: number } | undefined {
    const reached = this.#wallClock.reached(Math.min(instant, this.endsAt - 1));
    repeats.cron.reset(new Date(Math.floor(reached / SECOND) * SECOND + SECOND));
    return this.#repeat(repeats, -1);
  }

  #repeatAfter(repeats: Repeats, instant: number): { start: number; end: number } | undefined {
    repeats.cron.reset(new Date(this.#wallClock.reached(instant)));
    return this.#repeat(repeats, 1);
  }

  #repeat({ cron, length }: Repeats, direction: 1 | -1): { start: number; end: number } | undefined {
    const localStart = cron.take(direction).at(0)?.getTime();
    if (localStart === undefined) return undefined;
    const start = this.#wallClock.instant(localStart);
    if (start < this.startsAt || start >= this.endsAt) return undefined;
    const end = this.#wallClock.instant(localStart + length.days * DAY) + length.milliseconds;
    return { start, end: Math.min(end, this.endsAt) };
  }
}

const timetables = new LRUCache<string, Timetable>({ max: 1000 });

export function timetableOf(schedule: Schedule): Timetable {
  const key = JSON.stringify(schedule);
  const timetable = timetables.get(key) ?? new Timetable(schedule);
  timetables.set(key, timetable);
  return timetable;
}

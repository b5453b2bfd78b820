import { type CronExpression, CronExpressionParser } from 'cron-parser';
import { DateTime, Duration } from 'luxon';
import { DAY, SECOND } from '../clock.js';
import { messageOf } from '../errors.js';
import { refuse, shown } from '../rulebook/fields.js';
import type { WallClock } from './wall-clock.js';

/* Reads the texts of a schedule. */

const TIME =
  /^\d{4}-\d\d-\d\d(?<time>[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(?<offset>Z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)?)?$/;
const DURATION = /^P?(\d+W)?(\d+D)?(?:T?(\d+H)?(\d+M)?(\d+S)?)$/;
/** In ISO 8601, `P1M` is a month. */
const MONTHS = /^P[^T]*M/;
const LONGEST_RUN_DAYS = 3660;

export interface RunLength {
  /** Calendar days, which have 23 or 25 hours when the clocks change. */
  days: number;
  milliseconds: number;
}

/** `wallClock` is undefined for a campaign without a time zone. */
export function readTime(
  field: 'startsAt' | 'endsAt',
  text: string,
  wallClock: WallClock | undefined,
): number {
  const parts = TIME.exec(text)?.groups;
  const parsed = DateTime.fromISO(text.replace(' ', 'T'), { zone: 'utc' });
  if (!parts || !parsed.isValid) {
    refuse(
      `${field} must be a date (2027-11-26), a local time (2027-11-26T09:00) or an instant (2027-11-26T06:00:00Z), not ${shown(text)}`,
    );
  }
  if (parts.offset) return parsed.toMillis();
  if (!wallClock)
    refuse(`timeZone is required, such as Europe/Berlin: ${field} ${shown(text)} has no offset`);
  const wholeDay = field === 'endsAt' && !parts.time ? DAY : 0;
  return wallClock.instant(parsed.toMillis() + wholeDay);
}

export function readDuration(text: string): RunLength {
  const upper = text.toUpperCase();
  const match = MONTHS.test(upper) ? null : DURATION.exec(upper.replaceAll(' ', ''));
  const [weeks, days, hours, minutes, seconds] = [1, 2, 3, 4, 5].map((group) =>
    Number.parseInt(match?.[group] ?? '0', 10),
  );
  const length = {
    days: 7 * weeks + days,
    milliseconds: Duration.fromObject({ hours, minutes, seconds }).toMillis(),
  };
  const total = length.days * DAY + length.milliseconds;
  if (total >= SECOND && total <= LONGEST_RUN_DAYS * DAY) return length;
  refuse(
    `repeat.duration must be whole weeks, days, hours, minutes or seconds, from a second to ten years (such as PT2H, P2DT6H or 90m), not ${shown(text)}`,
  );
}

/** The expression steps through local times, so that `WallClock` alone decides what a change of the clocks means. */
export function readCron(text: string): CronExpression {
  try {
    // The library would fill in missing fields, and so read "0 9" as a run every few seconds.
    if (!/^(@\w+|\S+(\s+\S+){4,5})$/.test(text.trim()))
      throw new Error('it needs 5 fields, or 6 with seconds');
    // Without a seed, `H` would mean another time to each process.
    return CronExpressionParser.parse(text.trim(), { tz: 'UTC', hashSeed: 'reprice' });
  } catch (error) {
    refuse(`repeat.cron ${shown(text)} is not valid: ${messageOf(error)}`);
  }
}

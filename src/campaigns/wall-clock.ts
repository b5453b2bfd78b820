import { FixedOffsetZone, IANAZone, type Zone } from 'luxon';
import { DAY, MINUTE } from '../clock.js';

/** A zone's clocks. A local time is given in milliseconds, as if it were UTC. */
export class WallClock {
  readonly #zone: Zone;

  constructor(timeZone: string | undefined) {
    this.#zone = timeZone === undefined ? FixedOffsetZone.utcInstance : IANAZone.create(timeZone);
  }

  localTime(instant: number): number {
    return instant + this.#offset(instant);
  }

  /**
   * The first instant at which the clocks show this time or a later one. So a time that occurs twice is its
   * first occurrence, a skipped time is the moment of the jump, and local times keep their order.
   */
  instant(localTime: number): number {
    const byEarlierOffset = localTime - this.#offset(localTime - DAY);
    if (this.localTime(byEarlierOffset) === localTime) return byEarlierOffset;
    const byLaterOffset = localTime - this.#offset(localTime + DAY);
    if (this.localTime(byLaterOffset) === localTime) return byLaterOffset;
    return this.#changeBetween(byLaterOffset, byEarlierOffset);
  }

  /** The latest local time that has come by this instant. It stands still while an hour is repeated. */
  reached(instant: number): number {
    const shown = this.localTime(instant);
    const first = this.instant(shown);
    return first === instant ? shown : this.localTime(this.#changeBetween(first, instant) - 1);
  }

  /** The instant at which the clocks change, between two that have different offsets. */
  #changeBetween(from: number, to: number): number {
    const offset = this.#offset(from);
    let [before, after] = [from, to];
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (this.#offset(middle) === offset) before = middle;
      else after = middle;
    }
    return after;
  }

  #offset(instant: number): number {
    return Math.round(this.#zone.offset(instant) * MINUTE);
  }
}

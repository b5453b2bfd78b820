import fc from 'fast-check';
import t from 'tap';
import { Timetable } from '../../src/campaigns/timetable.js';
import { WallClock } from '../../src/campaigns/wall-clock.js';
import { DAY, HOUR, MINUTE } from '../../src/clock.js';

const iso = (instant: number) => new Date(instant).toISOString().replace(':00.000', '');

t.test('a local time is the first instant at which the clocks show it or a later time', async (t) => {
  const cases = [
    ['Europe/Berlin', '2027-03-28T01:59', '2027-03-28T00:59Z'],
    ['Europe/Berlin', '2027-03-28T02:30', '2027-03-28T01:00Z'],
    ['Europe/Berlin', '2027-03-28T03:15', '2027-03-28T01:15Z'],
    ['Europe/Berlin', '2027-10-31T02:30', '2027-10-31T00:30Z'],
    ['Europe/Berlin', '2027-10-31T03:00', '2027-10-31T02:00Z'],
    ['America/Havana', '2027-03-14', '2027-03-14T05:00Z'],
    ['America/Havana', '2027-11-07', '2027-11-07T04:00Z'],
    ['Australia/Lord_Howe', '2027-10-03T02:15', '2027-10-02T15:30Z'],
    ['Pacific/Apia', '2011-12-30T12:00', '2011-12-30T10:00Z'],
  ];
  for (const [timeZone, startsAt, expected] of cases) {
    t.equal(iso(new Timetable({ startsAt, timeZone }).startsAt), expected, `${startsAt} in ${timeZone}`);
  }
});

t.test('days follow the calendar, so daily runs of a day join across a change of the clocks', async (t) => {
  const schedule = { startsAt: '2027-10-29', timeZone: 'Europe/Berlin' };
  const firstEnd = (duration: string) =>
    iso(
      new Timetable({ ...schedule, repeat: { cron: '0 0 * * SAT,SUN,MON', duration } }).runFrom(0)?.end ?? 0,
    );
  t.equal(firstEnd('P1D'), '2027-11-01T23:00Z');
  t.equal(firstEnd('PT24H'), '2027-10-31T22:00Z');
});

t.test('around a change of the clocks, runs are those that listing every repeat gives', async (t) => {
  const changes = fc.constantFrom(
    ['Europe/Berlin', '2027-03-28T01:00Z'],
    ['Europe/Berlin', '2027-10-31T01:00Z'],
    ['America/Havana', '2027-11-07T05:00Z'],
    ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  );
  const property = fc.property(
    changes,
    fc.subarray([0, 15, 30, 45], { minLength: 1 }),
    fc.subarray([0, 1, 2, 3, 23], { minLength: 1 }),
    fc.constantFrom(5, 15, 30, 60, 90),
    fc.integer({ min: -36, max: 36 }),
    ([timeZone, change], minutes, hours, length, steps) => {
      const [from, to] = [Date.parse(change) - 2 * HOUR, Date.parse(change) + DAY];
      const wallClock = new WallClock(timeZone);
      const starts: number[] = [];
      for (let day = Math.floor(from / DAY) * DAY - DAY; day < to + DAY; day += DAY) {
        for (const hour of hours)
          for (const m of minutes) starts.push(wallClock.instant(day + hour * HOUR + m * MINUTE));
      }
      const runs: { start: number; end: number }[] = [];
      for (const start of starts.filter((instant) => instant >= from && instant < to)) {
        const [last, end] = [runs.at(-1), Math.min(start + length * MINUTE, to)];
        if (last && start <= last.end) last.end = end;
        else runs.push({ start, end });
      }

      const now = Date.parse(change) + steps * 5 * MINUTE;
      const expected = runs.find(({ end }) => end > now);
      const repeat = { cron: `${minutes} ${hours} * * *`, duration: `${length}m` };
      const run = new Timetable({ startsAt: iso(from), endsAt: iso(to), timeZone, repeat }).runFrom(now);
      const seen = (one?: { start: number; end: number | null } | null) =>
        `${one && Math.max(one.start, now)} ${one?.end}`;
      return seen(run ?? undefined) === seen(expected);
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 4, numRuns: 400 }));
});

import t from 'tap';
import { BLANK_SCHEDULE, scheduleFormOf, scheduleOf } from '../../web/campaigns/schedule-form.js';

t.test('a weekly campaign repeats on the weekday and at the time of its start', async (t) => {
  const form = { ...BLANK_SCHEDULE, startDate: '2027-01-08', startTime: '18:30', duration: '2h' };
  const schedule = scheduleOf({ ...form, recurrence: 'weekly' });
  t.same(schedule.repeat, { cron: '30 18 * * 5', duration: '2h' });
  t.equal(scheduleFormOf(schedule).recurrence, 'weekly');
  t.equal(scheduleFormOf({ ...schedule, startsAt: '2027-01-09' }).recurrence, 'custom');
});

t.test("instants are shown in the campaign's zone, and dates stay dates", async (t) => {
  const form = scheduleFormOf({
    startsAt: '2027-07-01T22:30:00Z',
    endsAt: '2027-07-09',
    timeZone: 'Europe/Berlin',
  });
  t.match(scheduleOf(form), { startsAt: /^2027-07-02T00:30$/, endsAt: /^2027-07-09$/ });
});

import type { Schedule } from '../../schemas/campaign.js';

export const LOCAL_ZONE: string = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export type Recurrence = 'never' | 'daily' | 'weekly' | 'custom';

export interface ScheduleForm {
  startDate: string;
  startTime: string;
  endDate: string;
  endTime: string;
  timeZone: string;
  recurrence: Recurrence;
  cron: string;
  duration: string;
}

export const BLANK_SCHEDULE: ScheduleForm = {
  startDate: '',
  startTime: '',
  endDate: '',
  endTime: '',
  timeZone: LOCAL_ZONE,
  recurrence: 'never',
  cron: '',
  duration: '',
};

/** A campaign made through the API may hold instants, which the form shows as local times. */
function dateAndTime(moment: string, timeZone: string): [date: string, time: string] {
  const isInstant = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i.test(moment);
  // Swedish writes dates in ISO order.
  const local = isInstant ? new Date(moment).toLocaleString('sv', { timeZone }) : moment;
  return [local.slice(0, 10), local.slice(11, 16)];
}

/** Daily and weekly runs start when the first one does. */
function cronOf({ recurrence, cron, startDate, startTime }: ScheduleForm): string {
  if (recurrence === 'custom') return cron;
  const [hour, minute] = (startTime || '0:0').split(':').map(Number);
  return `${minute} ${hour} * * ${recurrence === 'weekly' ? new Date(startDate).getUTCDay() : '*'}`;
}

export function scheduleFormOf({ startsAt, endsAt = '', timeZone = 'UTC', repeat }: Schedule): ScheduleForm {
  const [startDate, startTime] = dateAndTime(startsAt, timeZone);
  const [endDate, endTime] = dateAndTime(endsAt, timeZone);
  const form = { ...BLANK_SCHEDULE, startDate, startTime, endDate, endTime, timeZone, ...repeat };
  if (!repeat) return form;
  const usual = (['daily', 'weekly'] as const).find(
    (recurrence) => cronOf({ ...form, recurrence }) === repeat.cron,
  );
  return { ...form, recurrence: usual ?? 'custom' };
}

export function scheduleOf(form: ScheduleForm): Schedule {
  const moment = (date: string, time: string): string => (time ? `${date}T${time}` : date);
  return {
    startsAt: moment(form.startDate, form.startTime),
    endsAt: form.endDate ? moment(form.endDate, form.endTime) : undefined,
    timeZone: form.timeZone.trim(),
    repeat: form.recurrence === 'never' ? undefined : { cron: cronOf(form), duration: form.duration.trim() },
  };
}

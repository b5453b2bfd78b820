import { IANAZone } from 'luxon';
import { Campaign, CampaignInput, type Schedule } from '../../schemas/campaign.js';
import type { SettingDraft } from '../../schemas/setting.js';
import { LIMITS } from '../limits.js';
import { Fields, refuse } from '../rulebook/fields.js';
import { parseSetting } from '../rulebook/parse-setting.js';
import { timetableOf } from './timetable.js';

const TEXT_LENGTH = 200;

/** A valid campaign that is not saved yet. */
export interface CampaignDraft {
  name: string;
  schedule: Schedule;
  settings: SettingDraft[];
}

/** An edit, of the campaign `id`, may bring along all that reading the campaign gave. */
export function parseCampaign(input: unknown, id?: string): CampaignDraft {
  const fields = new Fields(input, '', 'A campaign');
  const isEcho = id !== undefined && fields.values.id === id;
  fields.allowOnly(Object.keys((isEcho ? Campaign : CampaignInput).properties), 'a field of campaigns');
  const name = fields.text('name', LIMITS.termLength);
  if (name.trim() === '') refuse('name is blank');
  const schedule = parseSchedule(fields);
  const { settings } = fields.values;
  if (!Array.isArray(settings)) return fields.refuse('settings', 'a list of settings');
  if (settings.length === 0) refuse('settings is an empty list. A campaign needs at least one');
  if (settings.length > LIMITS.settings) {
    refuse(`settings has ${settings.length} entries, and the limit is ${LIMITS.settings}`);
  }
  return { name, schedule, settings: settings.map((setting, i) => parseSetting(setting, `settings[${i}]`)) };
}

function parseSchedule(fields: Fields): Schedule {
  const isGiven = (field: string): boolean => fields.has(field) && fields.values[field] !== null;
  const schedule: Schedule = { startsAt: fields.text('startsAt', TEXT_LENGTH) };
  if (isGiven('endsAt')) schedule.endsAt = fields.text('endsAt', TEXT_LENGTH);
  if (isGiven('timeZone')) {
    schedule.timeZone = fields.text('timeZone', TEXT_LENGTH);
    if (!IANAZone.isValidZone(schedule.timeZone)) {
      fields.refuse('timeZone', 'an IANA time zone such as Europe/Berlin');
    }
  }
  if (isGiven('repeat')) {
    const repeat = new Fields(fields.values.repeat, 'repeat', 'A repeat');
    repeat.allowOnly(['cron', 'duration'], 'a field of repeat');
    schedule.repeat = {
      cron: repeat.text('cron', TEXT_LENGTH),
      duration: repeat.text('duration', TEXT_LENGTH),
    };
  }
  const timetable = timetableOf(schedule);
  if (timetable.endsAt <= timetable.startsAt) fields.refuse('endsAt', 'later than startsAt');
  if (!timetable.runFrom(timetable.startsAt)) refuse('repeat.cron has no time between startsAt and endsAt');
  return schedule;
}

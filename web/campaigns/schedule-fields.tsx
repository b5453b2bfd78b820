import type { VNode } from 'preact';
import { binder, Select, TextField } from '../ui/controls.js';
import type { ScheduleForm } from './schedule-form.js';

const RECURRENCES = [
  ['never', 'Never'],
  ['daily', 'Every day'],
  ['weekly', 'Every week'],
  ['custom', 'By a cron expression'],
] as const;

const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

export function ScheduleFields({
  form,
  onChange,
}: {
  form: ScheduleForm;
  onChange: (form: ScheduleForm) => void;
}): VNode {
  const bind = binder(form, onChange);
  return (
    <div class="fields">
      <TextField label="First day" type="date" required {...bind('startDate')} />
      <TextField
        label="Start time"
        type="time"
        hint="Blank is the start of the day."
        {...bind('startTime')}
      />
      <TextField
        label="Last day"
        type="date"
        hint="Blank runs until you end it."
        required={form.endTime !== ''}
        {...bind('endDate')}
      />
      <TextField label="End time" type="time" hint="Blank includes the whole day." {...bind('endTime')} />
      <TextField label="Time zone" required suggestions={ZONES} {...bind('timeZone')} />
      <Select label="Repeat" options={RECURRENCES} {...bind('recurrence')} />
      {form.recurrence === 'custom' && (
        <TextField
          label="Cron expression"
          required
          hint="0 18 * * FRI is Fridays at 18:00."
          {...bind('cron')}
        />
      )}
      {form.recurrence !== 'never' && (
        <TextField label="Each run lasts" required hint="Such as 90m, 2h or 2d6h." {...bind('duration')} />
      )}
    </div>
  );
}

import type { VNode } from 'preact';
import type { FileInspection, ImportQuery } from '../../schemas/price.js';
import { useChannelNames } from '../api/use-channels.js';
import { binder, Checkbox, CurrencyField, Select, TextField } from '../ui/controls.js';

export type Options = Required<Omit<ImportQuery, 'map' | 'dryRun' | 'confirm'>>;

export const NO_OPTIONS: Options = {
  channel: '',
  baseCurrency: '',
  decimal: '',
  encoding: '',
  sheet: '',
  replace: false,
};

const DECIMALS = [
  ['', 'Detect'],
  ['point', 'Point: 1,234.56'],
  ['comma', 'Comma: 1.234,56'],
] as const;

const ENCODINGS = [
  ['', 'Unicode'],
  ['windows-1252', 'Western European'],
  ['windows-1250', 'Central European'],
  ['windows-1251', 'Cyrillic'],
  ['windows-1253', 'Greek'],
  ['windows-1254', 'Turkish'],
  ['windows-1255', 'Hebrew'],
  ['windows-1256', 'Arabic'],
  ['shift_jis', 'Japanese'],
  ['euc-kr', 'Korean'],
  ['gb18030', 'Simplified Chinese'],
  ['big5', 'Traditional Chinese'],
] as const;

interface ImportOptionsProps {
  options: Options;
  inspection: FileInspection | undefined;
  onChange: (options: Options) => void;
}

export function ImportOptions({ options, inspection, onChange }: ImportOptionsProps): VNode {
  const channels = useChannelNames();
  const sheets = inspection?.sheets ?? [];
  const bind = binder(options, onChange);
  return (
    <>
      <div class="fields">
        <TextField
          label="Channel"
          hint="For rows that name none."
          suggestions={channels}
          {...bind('channel')}
        />
        <CurrencyField label="Base currency" hint="For rows that name none." {...bind('baseCurrency')} />
        <Select<string> label="Decimal mark" options={DECIMALS} {...bind('decimal')} />
        {inspection?.format !== 'xlsx' && (
          <Select<string> label="Encoding" options={ENCODINGS} {...bind('encoding')} />
        )}
        {sheets.length > 1 && (
          <Select<string>
            label="Sheet"
            options={[['', 'Detect'], ...sheets.map((sheet) => [sheet, sheet] as const)]}
            {...bind('sheet')}
          />
        )}
      </div>
      <Checkbox
        label="Full sync"
        hint="Also removes the channel's prices that are not in this file."
        {...bind('replace')}
      />
    </>
  );
}

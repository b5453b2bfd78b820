import type { Command } from 'commander';
import type { SettingDraft } from '../schemas/setting.js';
import { type InputOptions, openInput, withInputOptions } from './input-file.js';

export function withSettingsFileOptions(command: Command): Command {
  return withInputOptions(command, ['csv', 'json']);
}

/** The valid settings of a CSV or JSON file, or of standard input for `-`. */
export async function readSettingsFile(
  file: string,
  { format, decimal, encoding }: InputOptions,
): Promise<SettingDraft[]> {
  const { stream, contentType } = await openInput(file, format);
  const { readSettings } = await import('../src/files/read-settings.js');
  return readSettings(stream, contentType, { decimal, encoding });
}

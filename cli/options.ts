import { type Command, InvalidArgumentError } from 'commander';

/** The flags that every command takes. */
export interface GlobalOptions {
  url?: string;
  data: string;
  token?: string;
  json?: boolean;
}

export function globalOptions(command: Command): GlobalOptions {
  return command.optsWithGlobals<GlobalOptions>();
}

/** A parser for a flag that takes a whole number. */
export function wholeNumber(least = 0, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

/** The parser for a flag that may be given many times. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withLimitOption(command: Command, limit: number): Command {
  return command.option('--limit <count>', 'the most items to list', wholeNumber(1), limit);
}

import { type Command, Option } from 'commander';
import { wholeNumber } from './options.js';

export interface ListenOptions {
  host: string;
  port: number;
  tokens?: string;
}

export interface EngineOptions {
  pageSize?: number;
  historyDays?: number;
  logLevel: string;
}

/** For a command that serves the API. */
export function withListenOptions(command: Command): Command {
  return command
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the port to listen on; 0 picks a free one', wholeNumber(0, 65_535), 8080)
    .option('--tokens <list>', 'API tokens to accept, as NAME:read|write:SECRET with commas between them');
}

/** For a command that runs the engine, on either back end. */
export function withEngineOptions(command: Command): Command {
  return command
    .option('--page-size <prices>', 'about how many prices one task recalculates', wholeNumber(1))
    .option('--history-days <days>', 'how long earlier prices are kept', wholeNumber(0))
    .addOption(
      new Option('--log-level <level>', 'the least severe messages to log')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    );
}

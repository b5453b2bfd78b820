import { destination, type Logger, pino } from 'pino';

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLog(level: string = 'info'): Logger {
  return pino({ level, base: { pid: process.pid } }, destination({ fd: 2, sync: true }));
}

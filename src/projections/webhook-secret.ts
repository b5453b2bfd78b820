import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';

/** The secret of a data directory, made at first use, so that a webhook is never sent unsigned. */
export function storedWebhookSecret(directory: string, log: Logger): string {
  const file = join(directory, 'webhook-secret');
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, `whsec_${randomBytes(32).toString('base64')}\n`, {
      mode: 0o600,
      flush: true,
    });
    renameSync(`${file}.new`, file);
  }
  log.info({ file }, 'Webhooks are signed with the secret in this file');
  return readFileSync(file, 'utf8').trim();
}

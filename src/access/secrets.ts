import { createHash, randomBytes } from 'node:crypto';
import { type HashedToken, TOKEN_NAME } from '../../schemas/token.js';
import { RepriceError } from '../errors.js';

const CONFIGURED_TOKEN = /^([^:]+):(read|write):(?:sha256:([0-9a-f]{64})|(?!sha256:)(\S{16,}))$/;

export function newSecret(): string {
  return `rp_${randomBytes(32).toString('base64url')}`;
}

/** Secrets are long and random, so a slow hash would add nothing. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** Reads `--tokens`. Its errors never quote the text, which holds secrets. */
export function parseTokens(list: string = ''): HashedToken[] {
  const entries = list.split(',').filter((entry) => entry.trim() !== '');
  return entries.map((entry, i) => {
    const [, name = '', access, sha256, secret] = CONFIGURED_TOKEN.exec(entry.trim()) ?? [];
    if (!TOKEN_NAME.test(name)) {
      throw new RepriceError(
        'cannot_start',
        `Token ${i + 1} of --tokens must be NAME:read:SECRET or NAME:write:SECRET, with a secret of at least 16 characters or sha256:HEX`,
      );
    }
    return {
      name,
      access: access as HashedToken['access'],
      createdAt: null,
      sha256: sha256 ?? hashOf(secret),
    };
  });
}

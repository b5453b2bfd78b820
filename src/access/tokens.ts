import {
  type HashedToken,
  type Identity,
  type NewToken,
  type StoredTokens,
  TOKEN_NAME,
} from '../../schemas/token.js';
import { SECOND } from '../clock.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { recently } from '../recently.js';
import { SYSTEM } from '../rulebook/commit.js';
import { readDocument, updateDocument } from '../storage/documents.js';
import { hashOf, newSecret } from './secrets.js';

export const TOKENS_KEY: string = 'tokens';

/** Whoever calls while no token exists, or has the data directory. */
export const LOCAL_USER: Identity = { name: 'local', access: 'write' };

/** The tokens of the configuration and those in the store. */
export class Tokens {
  readonly #engine: Engine;
  readonly #configured: readonly HashedToken[];
  readonly #stored: (fresh?: boolean) => Promise<StoredTokens | undefined>;

  constructor(engine: Engine, configured: readonly HashedToken[]) {
    this.#engine = engine;
    this.#configured = configured;
    this.#stored = recently(engine.clock, SECOND, () => readDocument<StoredTokens>(engine.store, TOKENS_KEY));
  }

  /** Another process's change shows within a second. */
  async list(fresh?: boolean): Promise<HashedToken[]> {
    return [...this.#configured, ...((await this.#stored(fresh))?.tokens ?? [])];
  }

  async exist(): Promise<boolean> {
    return this.#configured.length > 0 || (await this.list()).length > 0;
  }

  /** Hashes are compared, so the time that it takes tells nothing of a secret. */
  async find(secret: string): Promise<Identity | undefined> {
    const hash = hashOf(secret);
    const matches = ({ sha256 }: HashedToken): boolean => sha256 === hash;
    const token = this.#configured.find(matches) ?? (await this.list()).find(matches);
    return token && { name: token.name, access: token.access };
  }

  async add({ name, access }: Identity): Promise<NewToken> {
    if (!TOKEN_NAME.test(name) || name === LOCAL_USER.name || name === SYSTEM.author) {
      throw new RepriceError(
        'invalid_request',
        `A token's name has up to 64 letters, digits, spaces and . _ @ -, and is not "${LOCAL_USER.name}" or "${SYSTEM.author}"`,
      );
    }
    const secret = newSecret();
    const token = { name, access, createdAt: new Date(this.#engine.clock.now()).toISOString() };
    await this.#change((tokens) => {
      if ([...this.#configured, ...tokens].some((other) => other.name === name)) {
        throw new RepriceError('conflict', `There is a token named "${name}" already`);
      }
      return [...tokens, { ...token, sha256: hashOf(secret) }];
    });
    return { ...token, secret };
  }

  remove(name: string): Promise<void> {
    return this.#change((tokens) => {
      if (tokens.some((token) => token.name === name)) return tokens.filter((token) => token.name !== name);
      throw this.#configured.some((token) => token.name === name)
        ? new RepriceError('conflict', `The token "${name}" comes from --tokens: remove it there`)
        : new RepriceError('not_found', `There is no token named "${name}"`);
    });
  }

  async #change(edit: (tokens: HashedToken[]) => HashedToken[]): Promise<void> {
    await updateDocument<StoredTokens>(this.#engine.store, TOKENS_KEY, (stored) => ({
      tokens: edit(stored?.tokens ?? []),
    }));
    await this.list(true);
  }
}

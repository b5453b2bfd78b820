import type { Job } from '../../schemas/job.js';
import type { Price } from '../../schemas/price.js';
import type { Revision } from '../../schemas/revision.js';
import type { Scope } from '../../schemas/scope.js';

/* What clients asked and were told. The checker knows nothing else of a run. */

export interface Key {
  channel: string;
  sku: string;
}

export const nameOf = ({ channel, sku }: Key): string => `${channel}::${sku}`;

/** Times are ticks of one counter, so no two are equal and no clock is trusted. */
export interface Span {
  startedAt: number;
  endedAt: number;
}

/** An unknown call may take effect at any time after it started, or never. */
export type Outcome = 'acknowledged' | 'refused' | 'unknown';

export interface Call extends Span {
  outcome: Outcome;
}

/** A removal, or all the inputs of a price. No two rows share a `basePrice`, so a read names its write. */
export interface Row extends Key {
  basePrice?: string;
  baseCurrency?: string;
  cost?: string | null;
  brand?: string | null;
  categories?: string[];
  tags?: string[];
  deleted?: boolean;
  /** The rows of one price all have a version, or none has. */
  version?: number;
}

export interface ChangeCall extends Call {
  /** The topic acknowledges a message before it is applied. */
  route: 'request' | 'topic';
  rows: Row[];
  /** The numbers, from 1, of the rows that must be rejected. */
  badRows: number[];
  /** Those that the reply named. */
  namedRows?: number[];
  /** The channel of a full sync. */
  replaces?: string;
}

export interface RulebookCall extends Call {
  /** The name of the settings that it adds, which no other call uses. */
  label?: string;
  job?: Pick<Job, 'id' | 'revision'>;
}

/** Times are those of the clock. */
export interface CampaignCall {
  outcome: Outcome;
  /** The name of its settings. */
  label: string;
  startsAt: number;
  endsAt?: number;
  removal?: Outcome;
}

export interface Read extends Span, Key {
  /** Undefined: there is no such price. */
  price?: Price;
}

export interface JobRead extends Span {
  job: Job;
}

/** All prices, at a moment with no job unfinished or failed and no consumer behind. */
export interface Settlement extends Span {
  revision: number;
  prices: Price[];
  /** What the index says of some scopes. */
  counts: { scope: Scope; prices: number }[];
  /** What a projection's target held, if the projection was current. */
  copy?: Price[];
}

export interface Ending {
  /** What was still undone when the run gave up waiting. */
  unsettled?: string;
  /** All of them, in order. */
  revisions: Revision[];
  /** With their `taskStatuses`. */
  jobs: Job[];
  /** The SKUs in the list of rejected changes. */
  rejectedSkus: string[];
}

export class History {
  readonly changes: ChangeCall[] = [];
  readonly rulebookCalls: RulebookCall[] = [];
  readonly campaigns: CampaignCall[] = [];
  readonly reads: Read[] = [];
  readonly jobReads: JobRead[] = [];
  readonly settlements: Settlement[] = [];
  /** A block that the run damaged on purpose. Only its task may fail. */
  damaged?: { channel: string; vBucket: number };
  ending: Ending = { unsettled: 'the run did not end', revisions: [], jobs: [], rejectedSkus: [] };
  #ticks = 0;

  tick(): number {
    return ++this.#ticks;
  }
}

export const PROMISES = {
  1: 'Settled means right',
  2: 'Nothing acknowledged is lost',
  3: 'Never backwards',
  4: 'Every job ends',
  5: 'One bad record fails alone',
} as const;

export interface Violation {
  promise: keyof typeof PROMISES;
  detail: string;
}

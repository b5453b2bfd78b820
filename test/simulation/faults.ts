import type { Random } from '../promises/random.js';
import type { Effect } from './process.js';

/** What can happen to one effect. */
const EFFECT_FAULTS = ['crash', 'stall', 'slow', 'refusal', 'lost reply', 'late landing', 'outage'] as const;
export type EffectFault = (typeof EFFECT_FAULTS)[number];

/** They let one process overtake another, so every seed has one. */
const DELAYS = ['stall', 'slow', 'late landing'] as const;

/** What a bus can do to events. */
const BUS_FAULTS = ['duplicate', 'rewind', 'rebalance'] as const;
export type BusFault = (typeof BUS_FAULTS)[number];

/** Most effects are polls, where a fault teaches little. */
const READ_SHARE = 0.25;

/** A race needs a fault at one particular step, so each seed picks on one, by how its effects are described. */
const WEAK_STEPS = [
  /^swap block/,
  /^swap block/,
  /^index put/,
  /^get block/,
  /^swap (job|revision)/,
  /^get job\/.*\/plan/,
  /^get revision/,
  /^(swap outcome|publish \d+ to notices)/,
  /^(publish \d+ to (submissions|tasks)|commit)/,
];
const WEAK_STEP_RATE = 0.3;
const BUS_FAULT_RATE = 0.12;

/** Each seed has some kinds of fault and lacks others: all at once, they would hide each other. */
export class Faults {
  active = false;
  weakStep: RegExp;
  readonly counts: Record<string, number> = {};
  readonly #random: Random;
  readonly #rate: number;
  readonly #effectFaults: [number, EffectFault][];
  readonly #busFaults: BusFault[];
  #aimed: { step: RegExp; milliseconds: number } | undefined;

  constructor(random: Random) {
    this.#random = random;
    this.#rate = random.pick([0.01, 0.04, 0.1]);
    this.weakStep = random.pick(WEAK_STEPS);
    const kinds = [random.pick(DELAYS), ...random.some(EFFECT_FAULTS, 0.45)];
    this.#effectFaults = kinds.map((kind) => [kind === 'outage' ? 0.2 : 1, kind]);
    this.#busFaults = random.some(BUS_FAULTS, 0.6);
  }

  includes(fault: EffectFault): boolean {
    return this.#effectFaults.some(([, kind]) => kind === fault);
  }

  /** Stalls whichever process next comes to this step, even while random faults are off. */
  stallNext(step: RegExp, milliseconds: number): void {
    this.#aimed = { step, milliseconds };
  }

  /** How long the stall lasts, if one was aimed at this effect. */
  aimedStall({ describe }: Effect<unknown>): number | undefined {
    if (!this.#aimed?.step.test(describe())) return undefined;
    const { milliseconds } = this.#aimed;
    this.#aimed = undefined;
    this.count('aimed stall');
    return milliseconds;
  }

  ofEffect({ writes, describe }: Effect<unknown>): EffectFault | undefined {
    if (!this.active) return undefined;
    const rate = this.weakStep.test(describe()) ? WEAK_STEP_RATE : this.#rate * (writes ? 1 : READ_SHARE);
    return this.#random.chance(rate) ? this.count(this.#random.weighted(this.#effectFaults)) : undefined;
  }

  strikes(fault: BusFault): boolean {
    if (!this.active || !this.#busFaults.includes(fault) || !this.#random.chance(BUS_FAULT_RATE))
      return false;
    this.count(fault);
    return true;
  }

  count<Kind extends string>(kind: Kind): Kind {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    return kind;
  }
}

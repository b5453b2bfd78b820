import type { Random } from '../promises/random.js';

/** What can happen to one effect. */
const EFFECT_FAULTS = ['crash', 'stall', 'slow', 'refusal', 'lost reply', 'late landing', 'outage'] as const;
export type EffectFault = (typeof EFFECT_FAULTS)[number];

/** What a bus can do to events. */
const BUS_FAULTS = ['duplicate', 'rewind', 'rebalance'] as const;
export type BusFault = (typeof BUS_FAULTS)[number];

/** Most effects are polls, where a fault teaches little. */
const READ_SHARE = 0.25;

/** Each seed has some kinds of fault and lacks others: all at once, they would hide each other. */
export class Faults {
  active = false;
  readonly counts: Record<string, number> = {};
  readonly #random: Random;
  readonly #rate: number;
  readonly #effectFaults: [number, EffectFault][];
  readonly #busFaults: BusFault[];

  constructor(random: Random) {
    this.#random = random;
    this.#rate = random.pick([0.03, 0.06, 0.12]);
    const kinds = [random.pick(EFFECT_FAULTS), ...random.some(EFFECT_FAULTS, 0.5)];
    this.#effectFaults = kinds.map((kind) => [kind === 'outage' ? 0.2 : 1, kind]);
    this.#busFaults = random.some(BUS_FAULTS, 0.6);
  }

  includes(fault: EffectFault): boolean {
    return this.#effectFaults.some(([, kind]) => kind === fault);
  }

  ofEffect(writes: boolean): EffectFault | undefined {
    if (!this.active || !this.#random.chance(writes ? this.#rate : this.#rate * READ_SHARE)) return undefined;
    return this.count(this.#random.weighted(this.#effectFaults));
  }

  strikes(fault: BusFault): boolean {
    if (!this.active || !this.#busFaults.includes(fault) || !this.#random.chance(this.#rate)) return false;
    this.count(fault);
    return true;
  }

  count<Kind extends string>(kind: Kind): Kind {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    return kind;
  }
}

import type { Clock } from '../../src/clock.js';
import { RepriceError } from '../../src/errors.js';
import type { Service, World } from './world.js';

/** One step that a server takes for a process, whole or not at all. */
export interface Effect<Result> {
  service: Service;
  writes: boolean;
  describe(): string;
  apply(): Result;
}

/** How a port reaches its server. */
export interface Link {
  readonly alive: boolean;
  readonly stalled: boolean;
  perform<Result>(effect: Effect<Result>): Promise<Result>;
  /** Runs code in the process after a time: later if it is stalled, and never if it is dead. */
  after(milliseconds: number, run: () => void): void;
}

/** For the observer: no time passes and nothing goes wrong. */
export const DIRECT: Link = {
  alive: true,
  stalled: false,
  perform: async (effect) => effect.apply(),
  after: (_, run) => run(),
};

/** A process dies by never being called back, so none of its code runs after its last effect. */
export class Process implements Link {
  alive = true;
  readonly clock: Clock;
  readonly died: Promise<void>;
  #die: () => void = () => undefined;
  #stalledUntil = 0;

  constructor(
    private readonly world: World,
    readonly name: string,
    /** How far its clock is off. */
    skew = 0,
  ) {
    this.died = new Promise((resolve) => {
      this.#die = resolve;
    });
    this.clock = {
      now: () => world.scheduler.now + world.clockOffset + skew,
      sleep: (milliseconds, signal) =>
        new Promise((resolve) => {
          if (signal?.aborted) return resolve();
          const wake = (): void => {
            signal?.removeEventListener('abort', wake);
            resolve();
          };
          signal?.addEventListener('abort', wake);
          this.after(Math.max(0, milliseconds), wake);
        }),
    };
  }

  get stalled(): boolean {
    return this.#stalledUntil > this.world.scheduler.now;
  }

  after(milliseconds: number, run: () => void): void {
    const { scheduler } = this.world;
    scheduler.after(milliseconds, () => {
      if (!this.alive) return;
      if (this.stalled) this.after(this.#stalledUntil - scheduler.now, run);
      else run();
    });
  }

  perform<Result>(effect: Effect<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.after(this.world.random.between(1, 6), () => this.#send(effect, resolve, reject));
    });
  }

  #send<Result>(
    effect: Effect<Result>,
    resolve: (result: Result) => void,
    reject: (error: unknown) => void,
  ): void {
    const { scheduler, random, faults, downUntil } = this.world;
    const fail = (): void => reject(new RepriceError('unavailable', `The ${effect.service} did not answer`));
    const apply = (): (() => void) => {
      this.#trace(effect, 'does');
      try {
        const result = effect.apply();
        return () => resolve(result);
      } catch (error) {
        return () => reject(error);
      }
    };
    const aimed = faults.aimedStall(effect);
    const isDown = downUntil[effect.service] > scheduler.now;
    const fault = aimed ? 'stall' : isDown ? 'refusal' : faults.ofEffect(effect);
    if (fault) this.#trace(effect, `meets a ${fault} in`);
    switch (fault) {
      case undefined:
        if (random.chance(0.2)) this.after(random.between(1, 12), apply());
        else apply()();
        return;
      case 'crash':
        this.alive = false;
        this.#die();
        return;
      case 'stall':
        this.#stalledUntil = scheduler.now + this.world.troubleTime(aimed ?? this.world.longestStall, aimed);
        this.after(0, random.chance(0.7) ? () => apply()() : apply());
        return;
      case 'slow':
        // On its way there, or on its way back with what has since gone stale.
        if (random.chance(0.5)) scheduler.after(this.world.troubleTime(), () => this.after(0, apply()));
        else this.after(this.world.troubleTime(), apply());
        return;
      case 'outage':
        downUntil[effect.service] = scheduler.now + this.world.troubleTime(2000);
        break;
      case 'lost reply':
        apply();
        break;
      case 'late landing':
        scheduler.after(this.world.troubleTime(), apply);
        break;
      case 'refusal':
        break;
    }
    this.after(random.between(1, 50), fail);
  }

  #trace(effect: Effect<unknown>, verb: string): void {
    this.world.trace?.(`${this.name} ${verb} ${effect.describe()}`);
  }
}

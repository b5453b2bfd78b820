import type { Test } from 'tap';
import type { ChangedPrice, ProjectionStatus } from '../../schemas/projection.js';
import type { VersionedProjection } from '../../src/projections/projection.js';
import { startProjection } from '../../src/projections/projector.js';
import type { Harness } from './harness.js';

/** A projection into a map by SKU, which keeps whatever it was given last, as a naive target does. */
export class Copy {
  readonly prices = new Map<string, string | null>();
  readonly batches: ChangedPrice[][] = [];
  calls = 0;
  resets = 0;
  /** Runs before each batch is stored. It may throw or stall. */
  before: (prices: ChangedPrice[]) => unknown = () => {};

  projection(fields: Partial<VersionedProjection> = {}): VersionedProjection {
    return {
      name: 'copy',
      version: '1',
      handle: async (prices) => {
        this.calls++;
        await this.before(prices);
        this.store(prices);
      },
      reset: () => {
        this.resets++;
        this.prices.clear();
      },
      ...fields,
    };
  }

  store(prices: ChangedPrice[]) {
    this.batches.push(prices);
    for (const price of prices) {
      if (price.deleted) this.prices.delete(price.sku);
      else this.prices.set(price.sku, price.price);
    }
  }

  /** The SKUs that came since the last call, sorted. */
  takeSkus() {
    return this.batches
      .splice(0)
      .flatMap((batch) => batch.map(({ sku }) => sku))
      .sort();
  }
}

/** Stops with the test, or earlier. */
export async function project(
  t: Test,
  { engine, clock }: Harness,
  projection: VersionedProjection,
  id?: string,
) {
  const running = await startProjection(engine, projection, id);
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= (async () => {
      const timer = setInterval(() => clock.advance(1000), 50);
      await running.stop().finally(() => clearInterval(timer));
    })();
    return stopped;
  };
  t.teardown(stop);
  return { stop };
}

/** Polls until `read` gives something, while the clock moves by `step` each time. */
export async function until<Value>(reprice: Harness, read: () => Value | Promise<Value>, step = 0) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; reprice.clock.advance(step)) {
    const value = await read();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  throw new Error(`This never held: ${read}`);
}

export function reaches(
  reprice: Harness,
  state: ProjectionStatus['state'],
  { name = 'copy', step = 0 } = {},
) {
  return until(
    reprice,
    async () => {
      const status: ProjectionStatus = await reprice.ok('GET', `/v1/projections/${name}`);
      return status.state === state ? status : undefined;
    },
    step,
  ) as Promise<ProjectionStatus>;
}

/** Holds whoever passes, until it is opened. */
export function gate() {
  let open = () => {};
  let arrive = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const pass = () => {
    arrive();
    return opened;
  };
  return { open, reached, pass };
}

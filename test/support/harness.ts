import assert from 'node:assert/strict';
import type { Test } from 'tap';
import type { AccessOptions } from '../../api/access.js';
import { buildServer } from '../../api/server.js';
import { createEngine, type EngineOptions } from '../../src/engine.js';
import type { Backend, Subscription } from '../../src/ports.js';
import { startWorkers } from '../../workers/start.js';
import { openTestBackend, testLog } from './backend.js';
import { ManualClock } from './manual-clock.js';

export interface HarnessOptions {
  options?: Partial<EngineOptions>;
  /** By default, all. */
  roles?: string[];
  clock?: ManualClock;
  access?: AccessOptions;
  /** Another installation's, for a second process on the same data; or one with faults put in. */
  backend?: Backend;
}

export interface Reply {
  status: number;
  headers: Record<string, unknown>;
  text: string;
  body: any;
}

export type Harness = Awaited<ReturnType<typeof startReprice>>;

/** The real API and workers on one thread, over a real back end, with a clock that the test moves. */
export async function startReprice(t: Test, settings: HarnessOptions = {}) {
  const backend = settings.backend ?? (await openTestBackend(t));
  const clock = settings.clock ?? new ManualClock();
  const engine = createEngine({ backend, clock, log: testLog, options: settings.options });
  const app = await buildServer(engine, settings.access);
  let workers: Subscription | undefined = await startWorkers(engine, settings.roles);

  async function stopWorkers() {
    await workers?.stop();
    workers = undefined;
  }
  t.teardown(async () => {
    await app.close();
    await stopWorkers();
  });

  /** An object goes as JSON; text or bytes go as they are. */
  async function call(
    method: string,
    url: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Reply> {
    const reply = await app.inject({ method: method as 'GET', url, payload: body as object, headers });
    const isJson = /^application\/(problem\+)?json/.test(String(reply.headers['content-type']));
    return {
      status: reply.statusCode,
      headers: reply.headers,
      text: reply.body,
      body: isJson ? reply.json() : undefined,
    };
  }

  /** The body of a call that must succeed. */
  async function ok(...request: Parameters<typeof call>) {
    const reply = await call(...request);
    assert.ok(reply.status < 300, `${request[0]} ${request[1]}: ${reply.status} ${reply.text}`);
    return reply.body ?? reply.text;
  }

  const waitForJob = (id: string) => ok('GET', `/v1/jobs/${id}?wait=120`);

  return {
    backend,
    engine,
    app,
    clock,
    call,
    ok,
    waitForJob,
    stopWorkers,
    async startWorkers(roles = settings.roles) {
      await stopWorkers();
      workers = await startWorkers(engine, roles);
    },
    /** Prices in channel `web`, in EUR, unless they say otherwise. None may be rejected. */
    async addPrices(prices: object[]) {
      const changes = prices.map((price) => ({ channel: 'web', baseCurrency: 'EUR', ...price }));
      assert.deepEqual((await ok('POST', '/v1/prices?confirm=true', changes)).errors, []);
    },
    /** Makes a change, and returns its reply with the job as it ended. */
    async change(method: string, url: string, body?: unknown) {
      const reply = await ok(method, url, body);
      return { ...reply, job: await waitForJob(reply.job.id) };
    },
    /** Past the guard, for the whole catalogue unless it has a scope. */
    async addSetting(setting: object) {
      const reply = await ok('POST', '/v1/price-settings?confirm=true', { scope: {}, ...setting });
      return { setting: reply.setting, job: await waitForJob(reply.job.id) };
    },
    price: (sku: string, channel = 'web') =>
      ok('GET', `/v1/prices/${encodeURIComponent(channel)}/${encodeURIComponent(sku)}`),
  };
}

/** `count` prices of 100 EUR, named S0, S1 and so on. */
export function manyPrices(count: number, fields: (i: number) => object = () => ({})) {
  return Array.from({ length: count }, (_, i) => ({ sku: `S${i}`, basePrice: '100', ...fields(i) }));
}

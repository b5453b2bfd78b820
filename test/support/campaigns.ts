import type { Test } from 'tap';
import { nextBoundary } from '../../src/campaigns/state.js';
import { DAY } from '../../src/clock.js';
import { waitFor } from '../../src/storage/documents.js';
import { type HarnessOptions, startReprice } from './harness.js';

/** The roles that move prices. Without a scheduler, a test decides when boundaries are seen. */
export const PRICING_ROLES = ['price-setting-listener', 'task-worker', 'change-consumer'];

export const percentOff = (percent: number, fields: object = {}) => ({
  type: 'discount',
  scope: {},
  percent: String(percent),
  ...fields,
});

export type Shop = Awaited<ReturnType<typeof openShop>>;

/** A running Reprice with one price: A, at 100 EUR. Its clock starts on Monday 2027-01-04, at 09:00 UTC. */
export async function openShop(t: Test, settings?: HarnessOptions) {
  const reprice = await startReprice(t, settings);
  const { engine, clock, ok } = reprice;
  await reprice.addPrices([{ sku: 'A', basePrice: '100' }]);

  /** Waits for the scheduler to catch up with the clock, and for every job to end. */
  async function settle() {
    await waitFor(engine.store, async () => {
      const { campaigns } = await engine.rulebooks.current();
      return campaigns.every((campaign) => nextBoundary(campaign) > clock.now()) || undefined;
    });
    await ok('GET', '/v1/jobs?wait=120&limit=5');
  }

  return {
    ...reprice,
    settle,
    /** By default 20% off everything, from now on. */
    async addCampaign(fields: object = {}) {
      const startsAt = new Date(clock.now()).toISOString();
      const body = { name: 'Sale', startsAt, settings: [percentOff(20)], ...fields };
      const { campaign } = await ok('POST', '/v1/campaigns', body);
      await settle();
      return campaign;
    },
    campaign: (id: string, query = '') => ok('GET', `/v1/campaigns/${id}${query}`),
    /** Moves the clock, and gives the price of A once everything has followed. */
    async priceAt(instant: string) {
      clock.moveTo(instant);
      await settle();
      return (await reprice.price('A')).price;
    },
    async passDays(days: number) {
      clock.advance(days * DAY);
      await settle();
    },
    history: async (sku = 'A') => (await ok('GET', `/v1/prices/web/${sku}/history?limit=10000`)).items,
    summaries: async () =>
      (await ok('GET', '/v1/revisions')).items.map(({ summary }: { summary: string }) => summary).reverse(),
  };
}

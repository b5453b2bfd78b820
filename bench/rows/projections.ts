import { deepStrictEqual } from 'node:assert';
import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { path } from '../../cli/client.js';
import { catalogueOf, priceAt } from '../../cli/demo/catalogue.js';
import { formatCount, formatDuration } from '../../cli/output.js';
import type { ProjectionStatus } from '../../schemas/projection.js';
import { priceKey } from '../../src/catalog/vbucket.js';
import { MINUTE } from '../../src/clock.js';
import type { Services } from '../../test/support/services/index.js';
import type { Group } from '../bench.js';
import type { Figures, Installation } from '../installation.js';
import { TEST_SERVER_NOTE } from '../services.js';
import { measure, time } from '../usage.js';
import { startWorker, withCluster } from './cluster.js';
import type { ReadCopy } from './copies.js';

const POLL_MILLISECONDS = 200;
const LONGEST_STALL = 2 * MINUTE;

async function caughtUp({ client }: Installation, name: string): Promise<ProjectionStatus> {
  let progress = { sent: -1, at: 0 };
  for (;;) {
    const status = await client.get<ProjectionStatus>(path`/v1/projections/${name}`);
    if (status.state === 'current') return status;
    if (status.sent !== progress.sent) progress = { sent: status.sent, at: performance.now() };
    if (performance.now() - progress.at > LONGEST_STALL)
      throw new Error(`The projection is stuck: ${JSON.stringify(status)}`);
    await delay(POLL_MILLISECONDS);
  }
}

/** Starts the projection in one more worker, lets it copy the catalogue, then times a rate job until it has caught up. */
async function timeProjection(
  installation: Installation,
  services: Services,
  name: string,
  read: ReadCopy,
  flags = ['--publish-to', name],
): Promise<Figures> {
  const projector = await startWorker(services, ['--roles', 'sweeper', ...flags]);
  try {
    const firstCopy = await time(() => caughtUp(installation, name));
    const { value, usage } = await measure(
      { projector: projector.pid, ...installation.servers.processes },
      async () => ({
        job: await time(async () => installation.completion(await installation.changeRate())),
        status: await caughtUp(installation, name),
      }),
    );
    deepStrictEqual(value.status.setAside, 0, 'The projection set prices aside');

    const indexes = installation.expected.sample();
    const prices = indexes.map((index) => priceAt(installation.catalogue, index));
    const copies = await read(prices.map(({ channel, sku }) => priceKey(channel, sku)));
    for (const [place, index] of indexes.entries()) installation.expected.check(index, copies[place]);

    const sent = formatCount(value.status.sent - firstCopy.value.sent);
    return {
      ...usage,
      count: value.job.value.prices.total,
      checked: indexes.length,
      notes: [
        `The job itself completed after ${formatDuration(value.job.milliseconds)}; ${sent} prices were sent`,
        `The first copy took ${formatDuration(firstCopy.milliseconds)}. ${TEST_SERVER_NOTE}`,
      ],
    };
  } finally {
    await projector.stop();
  }
}

export const projections: Group = {
  name: 'projections',
  rows: ['projection-webhook', 'projection-kafka', 'projection-elasticsearch', 'projection-couchbase'],
  run: (bench) =>
    withCluster(bench, catalogueOf(bench.peerSize(500_000)), async (installation, services) => {
      const { withWebhookCopy, couchbaseCopy, elasticsearchCopy, kafkaCopy } = await import('./copies.js');
      await bench.row(
        'projection-webhook',
        'the rate job on the cluster, until a webhook has every price',
        () =>
          withWebhookCopy((url, read) => {
            const flags = [
              '--webhook',
              url,
              '--webhook-secret',
              `whsec_${randomBytes(32).toString('base64')}`,
            ];
            return timeProjection(installation, services, 'webhook', read, flags);
          }),
      );
      for (const [name, copyIn] of Object.entries({
        kafka: kafkaCopy,
        elasticsearch: elasticsearchCopy,
        couchbase: couchbaseCopy,
      })) {
        await bench.row(
          `projection-${name}`,
          `the rate job on the cluster, until ${name} has a copy of every price`,
          () => timeProjection(installation, services, name, copyIn(services)),
        );
      }
    }),
};

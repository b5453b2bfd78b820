import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Client } from '../../cli/client.js';
import type { Price } from '../../schemas/price.js';
import { CLUSTER_DEFAULTS } from '../../src/backends/cluster/config.js';
import { priceKey } from '../../src/catalog/vbucket.js';
import type { Services } from '../../test/support/services/index.js';
import { kafkaOf, withCollection } from '../clients.js';

/** Reads what a projection holds for each key, from the place that it writes to. */
export type ReadCopy = (keys: string[]) => Promise<(Price | undefined)[]>;

export function couchbaseCopy(services: Services): ReadCopy {
  return (keys) =>
    withCollection(services, (store) => Promise.all(keys.map(async (key) => (await store.get(key)).content)));
}

export function elasticsearchCopy({ env }: Services): ReadCopy {
  return async (ids) => {
    const route = `/${CLUSTER_DEFAULTS.prefix}.prices/_mget`;
    const { docs } = await new Client(env.REPRICE_ELASTICSEARCH_URL).post<{ docs: { _source?: Price }[] }>(
      route,
      { ids },
    );
    return docs.map(({ _source }) => _source);
  };
}

export function kafkaCopy(services: Services): ReadCopy {
  return async (keys) => {
    const topic = `${CLUSTER_DEFAULTS.prefix}.prices`;
    const kafka = kafkaOf(services);
    const [admin, consumer] = [kafka.admin(), kafka.consumer({ groupId: 'benchmark', maxWaitTimeInMs: 100 })];
    const last = new Map<string, string | undefined>(keys.map((key) => [key, undefined]));
    try {
      await Promise.all([admin.connect(), consumer.connect()]);
      const filled = (await admin.fetchTopicOffsets(topic)).filter(({ low, high }) => low !== high);
      const unread = new Set(filled.map(({ partition }) => partition));
      const events = new EventEmitter();
      const read = once(events, 'read');
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({
        eachBatch: async ({ batch }) => {
          for (const { key, value } of batch.messages)
            if (last.has(String(key))) last.set(String(key), String(value));
          if (batch.offsetLag() === '0') unread.delete(batch.partition);
          if (unread.size === 0) events.emit('read');
        },
      });
      if (filled.length > 0) await read;
    } finally {
      await Promise.all([admin.disconnect(), consumer.disconnect()]);
    }
    return Array.from(last.values(), (value) => value && JSON.parse(value));
  };
}

/** A receiver that only keeps the bodies, so that reading them takes no CPU from what is timed. */
export async function withWebhookCopy<Value>(
  work: (url: string, read: ReadCopy) => Promise<Value>,
): Promise<Value> {
  const bodies: Buffer[] = [];
  const server = createServer((request, response) => {
    buffer(request).then(
      (body) => {
        bodies.push(body);
        response.writeHead(204).end();
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, async (keys) => {
      const last = new Map<string, Price | undefined>(keys.map((key) => [key, undefined]));
      for (const body of bodies) {
        for (const price of JSON.parse(String(body)).prices as Price[]) {
          const key = priceKey(price.channel, price.sku);
          if (last.has(key)) last.set(key, price);
        }
      }
      return [...last.values()];
    });
  } finally {
    server.close().closeAllConnections();
  }
}

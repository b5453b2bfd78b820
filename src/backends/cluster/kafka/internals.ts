import { createRequire } from 'node:module';
import type { Cluster, ISocketFactory } from 'kafkajs';

/* All that reaches past the published interface of kafkajs. This is why its version is pinned. */

const require = createRequire(import.meta.url);
const RequestQueue = require('kafkajs/src/network/requestQueue');
const Encoder = require('kafkajs/src/protocol/encoder');
const Decoder = require('kafkajs/src/protocol/decoder');
const { createErrorFromCode } = require('kafkajs/src/protocol/error');
const createSocketFactory = require('kafkajs/src/network/socketFactory');

export const defaultSocketFactory: ISocketFactory = createSocketFactory();

/** Left alone, every connection checks its empty queue on a 1 ms timer for as long as it is open. */
export function stopIdlePolling(): void {
  const schedule = RequestQueue.prototype.scheduleCheckPendingRequests;
  RequestQueue.prototype.scheduleCheckPendingRequests = function (this: { pending: unknown[] }): void {
    if (this.pending.length > 0) schedule.call(this);
  };
}

interface BrokerInternals {
  connectionPool: { send(exchange: object): Promise<string> };
}

/**
 * The id that tells a topic from an earlier one of the same name. Brokers give it from version 10
 * of the Metadata request (Kafka 2.8), which kafkajs does not speak.
 */
export async function fetchTopicId(cluster: Cluster, topic: string): Promise<string> {
  const [{ leader }] = cluster.findTopicPartitionMetadata(topic);
  const broker = await cluster.findBroker({ nodeId: String(leader) });
  return (broker as unknown as BrokerInternals).connectionPool.send({
    request: { apiKey: 3, apiVersion: 10, apiName: 'Metadata', encode: () => encodeRequest(topic) },
    response: { decode: decodeTopicId, parse: (id: string) => id },
  });
}

const NO_TAGS = 0;
const ID_BYTES = 16;

/** The first byte ends the request's header. An array's length is written plus one. */
function encodeRequest(topic: string): unknown {
  const request = new Encoder().writeUVarInt(NO_TAGS).writeUVarInt(2);
  request.writeBuffer(Buffer.alloc(ID_BYTES)).writeUVarIntString(topic).writeUVarInt(NO_TAGS);
  // Neither create the topic, nor list what may be done to the cluster and to the topic.
  return request.writeBoolean(false).writeBoolean(false).writeBoolean(false).writeUVarInt(NO_TAGS);
}

function decodeTopicId(payload: Buffer): string {
  const reply = new Decoder(payload);
  const skipText = (): void => reply.forward(Math.max(0, reply.readUVarInt() - 1));
  const skipTags = (): void => {
    for (let tags = reply.readUVarInt(); tags > 0; tags--) {
      reply.readUVarInt();
      reply.forward(reply.readUVarInt());
    }
  };
  skipTags();
  reply.readInt32(); // Throttle time
  for (let brokers = reply.readUVarInt() - 1; brokers > 0; brokers--) {
    reply.readInt32(); // Node
    skipText(); // Host
    reply.readInt32(); // Port
    skipText(); // Rack
    skipTags();
  }
  skipText(); // Cluster
  reply.readInt32(); // Controller
  reply.readUVarInt(); // Topics
  const errorCode = reply.readInt16();
  if (errorCode !== 0) throw createErrorFromCode(errorCode);
  skipText(); // Name
  return reply.readBytes(ID_BYTES).toString('base64url');
}

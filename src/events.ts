import type { Static, TSchema } from '@sinclair/typebox';
import { TypeCompiler } from '@sinclair/typebox/compiler';
import type { DeadLetter } from '../schemas/events.js';
import type { Engine } from './engine.js';
import { messageOf } from './errors.js';
import type { Consumer, Delivery, Subscription, Topic } from './ports.js';

export interface Received<Event> extends Delivery {
  event: Event;
}

export interface EventConsumer<Schema extends TSchema> extends Omit<Consumer, 'handle'> {
  schema: Schema;
  handle(batch: Received<Static<Schema>>[]): Promise<void>;
}

/** Subscribes to a topic's events. One that cannot be read goes to the dead letters, and the rest go on. */
export function consumeEvents<Schema extends TSchema>(
  engine: Engine,
  { schema, handle, ...consumer }: EventConsumer<Schema>,
): Promise<Subscription> {
  const checker = TypeCompiler.Compile(schema);
  const parse = (value: string): Static<Schema> => {
    const event: unknown = JSON.parse(value);
    if (checker.Check(event)) return event;
    const error = checker.Errors(event).First();
    throw new Error(`${error?.path || 'The event'}: ${error?.message}`);
  };
  return engine.bus.subscribe({
    ...consumer,
    async handle(deliveries) {
      const batch: Received<Static<Schema>>[] = [];
      for (const delivery of deliveries) {
        try {
          batch.push({ ...delivery, event: parse(delivery.value) });
        } catch (error) {
          await sendToDeadLetters(engine, consumer.topic, delivery, messageOf(error));
        }
      }
      if (batch.length > 0) await handle(batch);
    },
  });
}

export async function sendToDeadLetters(
  engine: Engine,
  topic: Topic,
  { log, offset, value }: Delivery,
  reason: string,
): Promise<void> {
  const letter: DeadLetter = { version: 1, topic, log, offset, reason, value: value.slice(0, 100_000) };
  await engine.bus.publish('dead-letters', [{ key: log, value: JSON.stringify(letter) }]);
  engine.log.warn({ topic, log, offset, reason }, 'Sent an unreadable event to the dead letters');
}

import type { ProjectionStatus } from '../schemas/projection.js';
import type { ConsumerStatus } from '../schemas/status.js';
import { formatDuration, table } from './output.js';

function timeLeft({ etaSeconds }: { etaSeconds: number | null }): string {
  if (etaSeconds === null) return 'unknown';
  return etaSeconds === 0 ? 'none' : formatDuration(etaSeconds * 1000);
}

export function describeConsumers(consumers: readonly ConsumerStatus[]): string[] {
  return table(consumers, {
    Consumer: (consumer) => consumer.name,
    Topic: (consumer) => consumer.topic,
    'Events behind': (consumer) => consumer.lag,
    'Events a second': (consumer) => consumer.eventsPerSecond,
    'Time to catch up': timeLeft,
  });
}

export function describeProjections(projections: readonly ProjectionStatus[]): string[] {
  if (projections.length === 0) return ['There are no projections.'];
  const lines = table(projections, {
    Projection: (projection) => projection.name,
    State: (projection) => projection.state,
    'Blocks behind': ({ state, lag }) => (state === 'stopped' ? 'unknown' : lag),
    'Prices a second': (projection) => projection.pricesPerSecond,
    'Time to catch up': timeLeft,
    Sent: (projection) => projection.sent,
    'Set aside': (projection) => projection.setAside,
  });
  return [...lines, ...projections.flatMap(({ name, error }) => (error === null ? [] : `${name}: ${error}`))];
}

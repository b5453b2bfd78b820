import type { NoticeEvent } from '../../schemas/events.js';
import type { BlockRef } from '../../src/catalog/types.js';
import type { Engine } from '../../src/engine.js';
import type { Broker } from './ports/bus.js';

/** What a projection would miss. It is checked in every run, since few can afford a real projector. */
export async function unannouncedChanges(
  { catalog }: Engine,
  broker: Broker,
  blocks: readonly BlockRef[],
): Promise<string[]> {
  const notices = broker
    .logsOf('notices')
    .flat()
    .flatMap(({ value }) => (JSON.parse(value) as NoticeEvent).blocks);
  return (await catalog.load(blocks, [])).flatMap((block) => {
    const changedAt = Math.max(0, ...block.headColumns().changedAt);
    const tells = ({ channel, vBucket, seq }: (typeof notices)[number]) =>
      channel === block.channel && vBucket === block.vBucket && seq >= changedAt;
    return changedAt === 0 || notices.some(tells)
      ? []
      : `${block.name} changed at seq ${changedAt}, with no notice`;
  });
}

import type { NoticeEvent } from '../../schemas/events.js';
import { groupBy, slices } from '../collections.js';
import type { Bus } from '../ports.js';
import type { BlockRef } from './types.js';
import { shareOf } from './vbucket.js';

/** Keeps a message under the bus's limit, whatever the channels are called. */
const BLOCKS_PER_NOTICE = 1000;

/** Tells projections to look at these blocks. A block's notices all take one partition. */
export async function publishNotices(
  bus: Bus,
  blocks: readonly (BlockRef & { seq: number })[],
): Promise<void> {
  const messages = [...groupBy(blocks, (block) => shareOf(block.vBucket))].flatMap(([key, share]) =>
    slices(share, BLOCKS_PER_NOTICE).map((slice) => {
      const event: NoticeEvent = {
        version: 1,
        blocks: slice.map(({ channel, vBucket, seq }) => ({ channel, vBucket, seq })),
      };
      return { key, value: JSON.stringify(event) };
    }),
  );
  if (messages.length > 0) await bus.publish('notices', messages);
}

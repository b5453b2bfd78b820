import type { HistoryLink } from '../../schemas/catalog.js';
import type { BlockDraft } from '../catalog/block-draft.js';
import { decodeFrame, encodeHistorySegment, readHistorySegments } from '../catalog/history.js';
import { historyHorizon } from '../catalog/price-history.js';
import { DAY } from '../clock.js';
import { groupBy, sum } from '../collections.js';
import type { Engine } from '../engine.js';
import type { Write } from '../ports.js';

/** Up to this many links cost a head less than merging their segments would cost the disk. */
const FEW_LINKS = 32;
/** Bounds a merged segment, and about what one edit holds in memory. */
const MERGED_BYTES = 1024 * 1024;
const WEEK = 7 * DAY;

/** `unfinished`: there is more to merge than one write takes. */
export type Tidied = 'untouched' | 'tidied' | 'unfinished';

/** Drops a block's expired history and merges its small segments. Prices, stamp and `changedAt` stay. */
export async function tidyHistory(
  engine: Engine,
  draft: BlockDraft,
): Promise<{ write?: Write; result: Tidied }> {
  const { block, info, memory } = draft;
  const horizon = historyHorizon(engine);
  const recent = draft.recentHistory.filter((frame) => decodeFrame(block.name, frame, memory).at > horizon);
  const kept = info.history.filter(({ newestAt }) => newestAt > horizon);
  const groups = kept.length > FEW_LINKS ? mergeable(kept, engine.clock.now()) : kept.map((link) => [link]);
  if (groups.length === info.history.length && recent.length === draft.recentHistory.length) {
    return { result: 'untouched' };
  }

  for (const { id, newestAt } of info.history) if (newestAt <= horizon) draft.detach(id);
  const links: HistoryLink[] = [];
  let merged = 0;
  for (const group of groups) {
    if (group.length === 1 || merged >= MERGED_BYTES) {
      links.push(...group);
      continue;
    }
    const link = await merge(engine, draft, group);
    links.push(link);
    merged += link.bytes;
  }
  info.history = links;
  draft.recentHistory = recent;
  return {
    write: draft.toWrite(block.headColumns(memory)),
    result: links.length > groups.length ? 'unfinished' : 'tidied',
  };
}

/**
 * Groups the segments of each day that is over, and later those of each week. So a byte is rewritten twice
 * at most, and outlives its expiry by a week at most.
 */
function mergeable(links: readonly HistoryLink[], now: number): HistoryLink[][] {
  const periodOf = (link: HistoryLink): string | HistoryLink => {
    const length = [WEEK, DAY].find((span) => Math.floor(link.newestAt / span) < Math.floor(now / span));
    return length === undefined ? link : `${length}/${Math.floor(link.newestAt / length)}`;
  };
  return [...groupBy(links, periodOf).values()].flatMap((period) => {
    const groups: HistoryLink[][] = [];
    for (const link of period) {
      const last = groups.at(-1);
      if (last && sum(last.map(({ bytes }) => bytes)) + link.bytes <= MERGED_BYTES) last.push(link);
      else groups.push([link]);
    }
    return groups;
  });
}

async function merge(engine: Engine, draft: BlockDraft, group: readonly HistoryLink[]): Promise<HistoryLink> {
  const ids = group.map(({ id }) => id);
  const segment = encodeHistorySegment(await readHistorySegments(engine.store, draft.block, ids));
  for (const id of ids) draft.detach(id);
  return { id: draft.attach(segment), newestAt: group[group.length - 1].newestAt, bytes: segment.length };
}

import type { ChangedPrice, Checkpoint } from '../../schemas/projection.js';
import { type Block, NO_VERSION } from '../catalog/block.js';
import { type StoredBlock, WHOLE_PRICES } from '../catalog/stored-block.js';
import { shareOf } from '../catalog/vbucket.js';
import type { Engine } from '../engine.js';
import { priceOf } from '../files/price-of.js';
import type { TermTable } from '../pricing/columns.js';
import { blockAt, isRetryDue, positionOf, positionsToSend } from './checkpoints.js';

/** What one block has for a projection. */
export interface BlockChanges {
  stored: StoredBlock;
  share: number;
  position: number;
  /** The `seq` that the checkpoint held as due. */
  due: number;
  prices: ChangedPrice[];
  /** The SKUs among them that were set aside. */
  retried: string[];
}

export function changedPriceOf(block: Block, slot: number, terms: TermTable): ChangedPrice {
  const seq = block.results.changedAt[slot];
  if (block.attributes.baseCurrency[slot] !== 0) return Object.assign(priceOf(block, slot, terms), { seq });
  const version = block.amounts.version[slot];
  return {
    channel: block.channel,
    sku: block.skus.at(slot),
    version: version === NO_VERSION ? null : version,
    seq,
    deleted: true,
  };
}

/** Every channel, at its number. */
export async function numberedChannels({ catalog: { channels } }: Engine): Promise<string[]> {
  const numberOf = (name: string): number => channels.numberOf(name) ?? 0;
  return (await channels.list()).sort((a, b) => numberOf(a) - numberOf(b));
}

/** The changes past a checkpoint, block by block. A damaged block is reported, and stays due. */
export async function* readChanges(
  engine: Engine,
  share: number,
  checkpoint: Checkpoint,
  onDamage: (error: unknown) => void,
): AsyncGenerator<BlockChanges> {
  const { catalog, clock } = engine;
  const now = clock.now();
  const channels = await numberedChannels(engine);
  const refs = positionsToSend(checkpoint, now).map((position) => blockAt(share, position, channels));
  const positionOfBlock = ({ channel, vBucket }: StoredBlock): number =>
    positionOf(channels.indexOf(channel), vBucket);

  /** A job writes every block in its scope, whether or not a price of it moved. The head tells. */
  const hasNews = (stored: StoredBlock): boolean => {
    const position = positionOfBlock(stored);
    const sent = checkpoint.sent[position] ?? 0;
    return (
      stored.headColumns().changedAt.some((seq) => seq > sent) ||
      checkpoint.setAside.some((price) => price.position === position && isRetryDue(price, now))
    );
  };

  const changesOf = (stored: StoredBlock): BlockChanges => {
    const position = positionOfBlock(stored);
    const due = checkpoint.due[position] ?? 0;
    const changes: BlockChanges = {
      stored,
      share: shareOf(stored.vBucket),
      position,
      due,
      prices: [],
      retried: [],
    };
    if (!hasNews(stored)) return changes;
    const block = stored.decode();
    const { changedAt } = block.results;
    const sent = checkpoint.sent[position] ?? 0;
    const retriedSlots = new Set<number>();
    for (const price of checkpoint.setAside.filter((other) => other.position === position)) {
      const slot = block.skus.find(price.sku);
      if (changedAt[slot] <= sent && !isRetryDue(price, now)) continue;
      retriedSlots.add(slot);
      changes.retried.push(price.sku);
    }
    for (let slot = 0; slot < changedAt.length; slot++) {
      if (changedAt[slot] > sent || retriedSlots.has(slot)) {
        changes.prices.push(changedPriceOf(block, slot, catalog.terms));
      }
    }
    return changes;
  };

  for await (const group of catalog.scan(refs, (stored) => (hasNews(stored) ? WHOLE_PRICES : []))) {
    for (const stored of group) {
      let changes: BlockChanges;
      try {
        changes = changesOf(stored);
      } catch (error) {
        onDamage(error);
        continue;
      }
      yield changes;
    }
  }
}

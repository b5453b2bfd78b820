import { decodeHead } from '../../src/catalog/head.js';
import { BinaryReader } from '../../src/storage/binary.js';
import type { StoreServer } from './ports/store.js';

const HEAD_KEY = /^block\/\d+\/\d+$/;

/**
 * Reports each write that takes a block back to an older revision. The writer's own revision check repairs
 * that moments later, so a client's read would seldom catch it.
 */
export function watchStamps(store: StoreServer, report: (failure: string) => void): void {
  const stamps = new Map<string, number>();
  store.onWrite = (key, value) => {
    if (!HEAD_KEY.test(key)) return;
    const { stamp } = decodeHead(BinaryReader.open(key, value)).info;
    const before = stamps.get(key) ?? 0;
    if (stamp < before) report(`${key} went from revision ${before} to ${stamp}`);
    stamps.set(key, stamp);
  };
}

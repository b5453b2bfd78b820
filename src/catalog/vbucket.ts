import { crc32 } from 'node:zlib';

export const VBUCKETS: number = 1024;

/** Couchbase's own mapping from a key's checksum, so that both agree on a bucket of 1,024 vBuckets. */
export function vBucketOfChecksum(checksum: number): number {
  return ((checksum >>> 16) & 0x7fff) % VBUCKETS;
}

export function vBucketOfKey(key: string): number {
  return vBucketOfChecksum(crc32(key));
}

export function priceKey(channel: string, sku: string): string {
  return `${channel}::${sku}`;
}

export function vBucketOf(channel: string, sku: string): number {
  return vBucketOfKey(priceKey(channel, sku));
}

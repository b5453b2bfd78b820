import crc32 from 'crc-32';

export const VBUCKETS: number = 1024;

/** CRC-32 of a text's UTF-8, going on from an earlier one. For a short text, a call into zlib costs more than this. */
export const checksumOf: (text: string, earlier?: number) => number = crc32.str;

/** Couchbase's own mapping from a key's checksum, so that both agree on a bucket of 1,024 vBuckets. */
export function vBucketOfChecksum(checksum: number): number {
  return ((checksum >>> 16) & 0x7fff) % VBUCKETS;
}

export function vBucketOfKey(key: string): number {
  return vBucketOfChecksum(checksumOf(key));
}

export function priceKey(channel: string, sku: string): string {
  return `${channel}::${sku}`;
}

export function vBucketOf(channel: string, sku: string): number {
  return vBucketOfKey(priceKey(channel, sku));
}

/** Events about blocks are keyed by a share of the vBuckets, so that one consumer at a time has a block. */
export const SHARES: number = 64;

export function shareOf(vBucket: number): number {
  return vBucket % SHARES;
}

export function vBucketsOfShare(share: number): number[] {
  return Array.from({ length: VBUCKETS / SHARES }, (_, i) => share + i * SHARES);
}

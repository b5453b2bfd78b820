import { decompress } from 'fzstd';
import kafkajs from 'kafkajs';
import { decompressFrame } from 'lz4-napi';
import { uncompress } from 'snappyjs';

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java's producers frame Snappy as a header and chunks with their lengths. Others send one bare chunk. */
function decompressSnappy(bytes: Buffer): Buffer {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return uncompress(bytes);
  const chunks: Buffer[] = [];
  for (let start = XERIAL_HEADER_BYTES; start < bytes.length; ) {
    const end = start + 4 + bytes.readUInt32BE(start);
    chunks.push(uncompress(bytes.subarray(start + 4, end)));
    start = end;
  }
  return Buffer.concat(chunks);
}

/** kafkajs reads only gzip by itself, and stops for good at a batch that it cannot read. */
export function registerCodecs(): void {
  const { CompressionCodecs, CompressionTypes } = kafkajs;
  CompressionCodecs[CompressionTypes.Snappy] = () => ({ decompress: decompressSnappy });
  CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: decompressFrame });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({
    decompress: (bytes: Buffer) => Buffer.from(decompress(bytes)),
  });
}

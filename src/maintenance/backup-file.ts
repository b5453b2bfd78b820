import { crc32 } from 'node:zlib';
import { RepriceError } from '../errors.js';
import { checkFormat, FORMAT } from '../storage/format.js';

/*
 * A backup is the line "reprice backup <format>", then documents as they are stored, which is the same on
 * both back ends: each is its key's length and its value's (4 bytes each, little-endian), its key and its
 * value. The last has an empty key, and for its value the CRC-32 of all before it.
 */
const MAGIC = 'reprice backup ';
const FORMAT_DIGITS = 4;
const LONGEST_KEY = 250;
const LONGEST_VALUE = 256 * 1024 * 1024;

export interface BackupEntry {
  key: string;
  value: Buffer;
}

function frameOf({ key, value }: BackupEntry): Buffer[] {
  const lead = Buffer.alloc(8 + key.length);
  lead.writeUInt32LE(key.length, 0);
  lead.writeUInt32LE(value.length, 4);
  lead.write(key, 8, 'latin1');
  return [lead, value];
}

function checksumValue(checksum: number): Buffer {
  return Buffer.from(checksum.toString(16).padStart(8, '0'));
}

export async function* writeBackupFile(groups: AsyncIterable<BackupEntry[]>): AsyncGenerator<Buffer> {
  yield Buffer.from(`${MAGIC}${String(FORMAT).padStart(FORMAT_DIGITS, '0')}\n`);
  let checksum = 0;
  for await (const entries of groups) {
    if (entries.length === 0) continue;
    const bytes = Buffer.concat(entries.flatMap(frameOf));
    checksum = crc32(bytes, checksum);
    yield bytes;
  }
  yield Buffer.concat(frameOf({ key: '', value: checksumValue(checksum) }));
}

export function invalidBackup(cause: string): RepriceError {
  return new RepriceError('invalid_file', `The file ${cause}. Nothing was restored.`);
}

/** Ends cleanly only if the whole file is intact. */
export async function* readBackupFile(body: AsyncIterable<Buffer>): AsyncGenerator<BackupEntry> {
  const pieces = body[Symbol.asyncIterator]();
  let held: Buffer = Buffer.alloc(0);
  const take = async (length: number, otherwise: string = 'is cut off'): Promise<Buffer> => {
    const parts = [held];
    for (let size = held.length; size < length; size += parts[parts.length - 1].length) {
      const next = await pieces.next();
      if (next.done) throw invalidBackup(otherwise);
      parts.push(next.value);
    }
    const bytes = parts.length > 1 ? Buffer.concat(parts) : held;
    held = bytes.subarray(length);
    return bytes.subarray(0, length);
  };

  try {
    const firstLine = (await take(MAGIC.length + FORMAT_DIGITS + 1, 'is not a Reprice backup')).toString(
      'latin1',
    );
    if (!firstLine.startsWith(MAGIC)) throw invalidBackup('is not a Reprice backup');
    checkFormat('The backup', Number(firstLine.slice(MAGIC.length)), 'invalid_file');
    for (let checksum = 0; ; ) {
      const lead = await take(8);
      const [keyLength, valueLength] = [lead.readUInt32LE(0), lead.readUInt32LE(4)];
      if (keyLength > LONGEST_KEY || valueLength > LONGEST_VALUE) throw invalidBackup('is damaged');
      const bytes = await take(keyLength + valueLength);
      if (keyLength === 0 && bytes.equals(checksumValue(checksum))) return;
      if (keyLength === 0) throw invalidBackup('is damaged: its checksum does not match');
      checksum = crc32(bytes, crc32(lead, checksum));
      yield { key: bytes.toString('latin1', 0, keyLength), value: bytes.subarray(keyLength) };
    }
  } finally {
    await pieces.return?.();
  }
}

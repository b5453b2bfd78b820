import { createWriteStream } from 'node:fs';
import { lstat, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { messageOf, RepriceError } from '../src/errors.js';
import { isGzip } from './input-file.js';
import { formatBytes } from './output.js';
import { withProgress } from './progress.js';

/**
 * Saves a download, packed where the name ends in `.gz`, and returns how many bytes came. The file gets
 * its name only once it is whole, so a download that breaks off never replaces a good one.
 */
export async function saveAs(file: string, source: AsyncIterable<Buffer>): Promise<number> {
  // Renaming would replace a link, a pipe or a device instead of writing to it.
  const isReplaceable = (await lstat(file).catch(() => undefined))?.isFile() ?? true;
  const target = isReplaceable ? `${file}.${process.pid}.partial` : file;
  let bytes = 0;
  try {
    await withProgress('Saving', (progress) => {
      async function* counted(): AsyncGenerator<Buffer> {
        for await (const chunk of source) {
          bytes += chunk.length;
          progress.update(undefined, formatBytes(bytes));
          yield chunk;
        }
      }
      const sink = createWriteStream(target, { highWaterMark: 1 << 20 });
      return isGzip(file) ? pipeline(counted(), createGzip(), sink) : pipeline(counted(), sink);
    });
    if (isReplaceable) await rename(target, file);
    return bytes;
  } catch (cause) {
    if (isReplaceable) await rm(target, { force: true });
    const reason = messageOf(cause).replace(target, file);
    throw new RepriceError('invalid_file', `Cannot save ${file}: ${reason}`, { cause });
  }
}

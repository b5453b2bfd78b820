import { statSync } from 'node:fs';
import t from 'tap';
import { Checkpointer } from '../../../src/backends/embedded/checkpointer.js';
import { openEmbedded } from '../../../src/backends/embedded/index.js';
import { databaseFile } from '../../../src/backends/embedded/sqlite.js';
import { testLog as log, temporaryDirectory } from '../../support/backend.js';

const MB = 2 ** 20;

function open(t) {
  const directory = temporaryDirectory(t);
  const { store, signals, close } = openEmbedded({ directory, log });
  const checkpointer = new Checkpointer(directory, signals);
  t.teardown(async () => {
    checkpointer.close();
    await close();
  });
  const sizeOf = (suffix = '') => statSync(databaseFile(directory) + suffix).size;
  const write = (key: string, bytes: number) =>
    store.write([{ key, value: Buffer.alloc(bytes, key), cas: null }]);
  return { store, checkpointer, sizeOf, write };
}

t.test('a short log is copied only once it has gone quiet', async (t) => {
  const { checkpointer, sizeOf, write } = open(t);
  for (let look = 0; look < 30; look++) {
    await write(`busy ${look}`, MB / 8);
    await checkpointer.look();
  }
  t.ok(sizeOf() < MB);
  for (let look = 0; look < 30; look++) await checkpointer.look();
  t.ok(sizeOf() > 3 * MB);
});

t.test('a long log is copied at once, and later writes use it again from its start', async (t) => {
  const { store, checkpointer, sizeOf, write } = open(t);
  await write('first', 130 * MB);
  const logBytes = sizeOf('-wal');
  await checkpointer.look();
  t.ok(sizeOf() > 130 * MB);
  await write('second', MB);
  t.equal(sizeOf('-wal'), logBytes);
  const [first, second] = await store.get(['first', 'second']);
  t.ok(first.value.equals(Buffer.alloc(130 * MB, 'first')));
  t.ok(second.value.equals(Buffer.alloc(MB, 'second')));
});

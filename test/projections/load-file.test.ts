import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loadProjectionFile } from '../../src/projections/load-file.js';
import { temporaryDirectory } from '../support/backend.js';

function load(main: string, helper = 'export const table = 1;') {
  const directory = temporaryDirectory(t);
  writeFileSync(join(directory, 'helper.mjs'), helper);
  writeFileSync(join(directory, 'main.mjs'), main);
  return loadProjectionFile(join(directory, 'main.mjs'));
}

const code = "import './helper.mjs'; export default { name: 'shop', handle() {} };";

t.test('the version follows the code and what it imports, wherever it lies', async (t) => {
  const { version } = await load(code);
  t.equal((await load(code)).version, version);
  t.not((await load(code.replace('{} }', '{ return; } }'))).version, version);
  t.not((await load(code, 'export const table = 2;')).version, version);
  t.equal((await load(code.replace('name:', "version: '7', name:"))).version, '7');
});

t.test('named exports and instances of a class serve too', async (t) => {
  t.match(await load("export const name = 'a'; export const batchSize = 5; export function handle() {}"), {
    name: 'a',
    batchSize: 5,
  });
  const instance = await load("export default new (class { name = 'b'; handle() { return this.name; } })();");
  t.equal(instance.handle([], undefined as never), 'b');
});

t.test('a module that is no projection is refused, with the cause', async (t) => {
  await t.rejects(loadProjectionFile('absent.mjs'), /absent.mjs: there is no such file/);
  await t.rejects(load("export default { name: 'shop' };"), /main.mjs: handle: /);
  await t.rejects(load("export default { name: 'A/b', handle() {} };"), /main.mjs: name: /);
  await t.rejects(load("export default { name: 'a', batchSize: 0, handle() {} };"), /batchSize: /);
  await t.rejects(load("throw new Error('No settings');"), /main.mjs: No settings/);
});

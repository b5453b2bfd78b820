import type { Command } from 'commander';
import t from 'tap';
import { table } from '../../cli/output.js';
import { createProgram } from '../../cli/program.js';
import { withProgress } from '../../cli/progress.js';
import { requiredScopeOf } from '../../cli/scope-options.js';

function everyCommand(command: Command): Command[] {
  return [command, ...command.commands.flatMap(everyCommand)];
}

async function optionsUnder(env: Record<string, string>, args: string[]) {
  Object.assign(process.env, env);
  const program = await createProgram();
  const command = program.commands.find((command) => command.name() === args[0])?.action(() => {});
  await program.parseAsync(args, { from: 'user' });
  for (const name of Object.keys(env)) delete process.env[name];
  return command?.optsWithGlobals();
}

t.test('every flag of every command has a REPRICE_ variable', async (t) => {
  const options = everyCommand(await createProgram()).flatMap((command) => command.options);
  const without = options.filter((option) => !option.envVar?.startsWith('REPRICE_'));
  t.same(
    without.map((option) => option.long),
    ['--version'],
  );
});

t.test('a flag wins over its variable, and a variable over the default', async (t) => {
  const env = { REPRICE_PORT: '81', REPRICE_PAGE_SIZE: '500', REPRICE_HOST: '' };
  t.match(await optionsUnder(env, ['serve', '--port', '82']), {
    port: 82,
    pageSize: 500,
    host: '127.0.0.1',
    data: '.reprice',
  });
});

t.test("a switch's variable turns it on only where it says so", async (t) => {
  for (const [value, isOn] of Object.entries({
    '1': true,
    true: true,
    false: false,
    '0': false,
    No: false,
  })) {
    const options = await optionsUnder({ REPRICE_CONFIRM: value }, ['import', 'file.csv']);
    t.equal(options?.confirm === true, isOn, value);
  }
});

t.test('a scope is never the whole catalogue by omission', async (t) => {
  t.throws(() => requiredScopeOf({}), /Give a scope/);
  t.throws(() => requiredScopeOf({ exceptBrand: ['Acme'] }), /Give a scope/);
  t.throws(() => requiredScopeOf({ all: true, brand: ['Acme'] }), /--all cannot be combined with --brand/);
  t.strictSame(requiredScopeOf({ all: true, exceptBrand: ['Acme'] }), { except: { brand: ['Acme'] } });
});

t.test('a table aligns text to the left and numbers to the right', async (t) => {
  const rows = [
    ['de', 1200],
    ['uk-b2b', 7],
  ] as const;
  t.same(table(rows, { Channel: (row) => row[0], Prices: (row) => row[1] }), [
    'Channel  Prices',
    'de        1,200',
    'uk-b2b        7',
  ]);
});

t.test('a progress bar is drawn only on a terminal, and is wiped afterwards', async (t) => {
  const drawnOn = async (isTTY: boolean) => {
    const written: string[] = [];
    await withProgress('Repricing', async (bar) => bar.update(0.5, '12 changed'), {
      isTTY,
      write: (text) => written.push(text),
    });
    return written;
  };
  t.same(await drawnOn(true), [
    `\r\u001B[KRepricing ${'█'.repeat(12)}${'░'.repeat(12)}  50% 12 changed`,
    '\r\u001B[K',
  ]);
  t.same(await drawnOn(false), []);
});

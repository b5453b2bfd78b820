import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { scratchFolder, startServe } from '../cli/run-command.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const readme = readFileSync(join(root, 'README.md'), 'utf8');

t.test("the README's examples print what it says", async (t) => {
  const cwd = scratchFolder(t);
  const { url } = await startServe(t, join(cwd, '.reprice'));
  const prelude = `reprice() { "${process.execPath}" "${root}dist/cli/main.js" "$@"; };`;
  const steps = [...readme.matchAll(/^```console\n(.*?)^```/gms)].flatMap(([, block]) =>
    block.split(/^\$ /m).slice(1),
  );
  t.ok(steps.length >= 6);
  for (const step of steps) {
    const [command, ...lines] = step.trimEnd().split('\n');
    const script = prelude + command.replace('localhost:8080', url);
    const printed = execFileSync('bash', ['-c', script], {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    });
    const expected = lines
      .join('\n')
      .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
      .replaceAll('…', '.+');
    t.match(printed.trimEnd(), new RegExp(`^${expected}$`), command);
  }
});

t.test('every link between the pages leads to a page and a heading', async (t) => {
  const pages = [
    'README.md',
    ...readdirSync(join(root, 'docs'))
      .filter((file) => file.endsWith('.md'))
      .map((file) => `docs/${file}`),
  ];
  const anchorsOf = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path === '' ? join(root, page) : join(root, page, '..', path);
        return !existsSync(target) || (anchor !== '' && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  t.same(broken, []);
});

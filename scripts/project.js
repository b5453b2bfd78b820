// Plain JavaScript on Node's own modules, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SOURCES = [
  'api',
  'cli',
  'schemas',
  'src',
  'web',
  'workers',
  'package.json',
  'tsconfig.json',
  'tsconfig.build.json',
];
const BUILD_STAMP = join(ROOT, 'dist/.built');

const has = (path) => existsSync(join(ROOT, path));

function run(command, args, shell = false) {
  // Output goes to standard error, so that it never mixes with that of the command being prepared.
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell });
  if (status === 0) return;
  console.error(`${[command, ...args].join(' ')} failed${error ? `: ${error.message}` : ''}`);
  process.exit(status ?? 1);
}

/** Under `npm install --global` or `npm pack --dry-run`, a nested npm would inherit those flags. */
function npm(...args) {
  // npm refuses this one outright in a project, where package.json says which scripts may run.
  delete process.env.npm_config_allow_scripts;
  run(
    'npm',
    [...args, '--global=false', '--location=project', '--dry-run=false'],
    process.platform === 'win32',
  );
}

/** Building needs no native code, and compiling that takes minutes, so install scripts wait for `installNativeCode`. */
export function installPackages() {
  if (has('node_modules/typescript')) return;
  console.error('Installing packages');
  npm('install', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}

export function installNativeCode() {
  if (has('node_modules/better-sqlite3/build/Release/better_sqlite3.node')) return;
  console.error('Installing SQLite, which takes a minute or two where it has to be compiled');
  const { allowScripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  npm('rebuild', ...Object.keys(allowScripts), '--ignore-scripts=false');
}

/** A folder's own time counts too, since removing a file changes only that. */
function lastModified(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const within = stats?.isDirectory() ? readdirSync(path).map((name) => lastModified(join(path, name))) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...within);
}

export function isBuilt() {
  return SOURCES.every((source) => lastModified(join(ROOT, source)) < lastModified(BUILD_STAMP));
}

export function build() {
  const startedAt = new Date();
  console.error('Building');
  // The program registers whatever is in dist/cli/commands, so nothing may be left from an earlier build.
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json']);
  if (has('web/build.js')) run(process.execPath, ['web/build.js']);
  chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);
  writeFileSync(BUILD_STAMP, '');
  utimesSync(BUILD_STAMP, startedAt, startedAt);
}

/** tap would rebuild itself for the plugins of .taprc, but use its own, slow TypeScript loader for that run. */
export function buildTestRunner() {
  const built = readFileSync(join(ROOT, 'node_modules/@tapjs/test/test-built/dist/esm/index.js'), 'utf8');
  if (built.includes('@tapjs/typescript')) npm('exec', 'tap', 'build');
}

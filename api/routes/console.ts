import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import type { App } from '../app.js';

type Files = Map<string, Uint8Array>;

const FOLDER = new URL('../../web/', import.meta.url);

const ROUTES = [
  { url: '/', name: 'index.html', type: 'text/html' },
  { url: '/console/main.js', name: 'main.js', type: 'text/javascript' },
  { url: '/console/styles.css', name: 'styles.css', type: 'text/css' },
  { url: '/console/icon.svg', name: 'icon.svg', type: 'image/svg+xml' },
];

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-cache',
};

/** The package has the built files. A server that runs from source bundles them, so they are never stale. */
async function loadFiles(): Promise<Files> {
  if (new URL(import.meta.url).pathname.endsWith('.ts')) {
    const { bundle }: { bundle(): Promise<Files> } = await import(new URL('bundle.js', FOLDER).href);
    return bundle();
  }
  const files: Files = new Map();
  for (const name of await readdir(FOLDER)) files.set(name, await readFile(new URL(name, FOLDER)));
  return files;
}

export function register(app: App): void {
  let files: Files | undefined;

  for (const { url, name, type } of ROUTES) {
    app.get(url, { schema: { hide: true } }, async (request, reply) => {
      files ??= await loadFiles();
      const contents = files.get(name);
      if (!contents) throw new Error(`The console was built without ${name}`);
      const etag = `"${createHash('sha256').update(contents).digest('base64url')}"`;
      reply.headers({ ...HEADERS, etag });
      if (request.headers['if-none-match'] === etag) return reply.status(304).send();
      return reply.type(`${type}; charset=utf-8`).send(Buffer.from(contents));
    });
  }
}

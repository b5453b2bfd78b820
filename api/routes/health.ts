import type { Engine } from '../../src/engine.js';
import { RepriceError } from '../../src/errors.js';
import type { App } from '../app.js';

const tags = ['operations'];

export function register(app: App, engine: Engine): void {
  app.get('/health/live', { schema: { tags, summary: 'Answers 200 while the process runs' } }, () => ({
    status: 'ok',
  }));

  for (const url of ['/health', '/health/ready']) {
    app.get(url, { schema: { tags, summary: 'Answers 200 once requests can be served' } }, async () => {
      if (app.closing.aborted) throw new RepriceError('unavailable', 'The server is stopping');
      const { revision } = await engine.rulebooks.current();
      return { status: 'ok', revision };
    });
  }
}

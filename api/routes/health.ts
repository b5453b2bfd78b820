import type { Engine } from '../../src/engine.js';
import type { App } from '../app.js';

export function register(app: App, engine: Engine): void {
  app.get(
    '/health',
    { schema: { summary: 'Answers 200 once requests can be served', tags: ['operations'] } },
    async () => {
      const { revision } = await engine.rulebooks.current();
      return { status: 'ok', revision };
    },
  );
}

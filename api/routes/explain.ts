import { PriceParams } from '../../schemas/api.js';
import { ExplainedPrice } from '../../schemas/explanation.js';
import type { Engine } from '../../src/engine.js';
import { explainPrice } from '../../src/preview/explain-price.js';
import type { App } from '../app.js';

export function register(app: App, engine: Engine): void {
  app.get(
    '/v1/prices/:channel/:sku/explain',
    {
      schema: {
        tags: ['prices'],
        summary: 'Explain a price, step by step',
        params: PriceParams,
        response: { 200: ExplainedPrice },
      },
    },
    ({ params }) => explainPrice(engine, params.channel, params.sku),
  );
}

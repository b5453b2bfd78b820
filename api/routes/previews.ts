import { Preview, PreviewQuery, PreviewRequest } from '../../schemas/preview.js';
import type { Engine } from '../../src/engine.js';
import { RepriceError } from '../../src/errors.js';
import { differenceCsv } from '../../src/preview/difference-csv.js';
import { previewChange } from '../../src/preview/preview.js';
import { parseProposal } from '../../src/preview/proposal.js';
import type { App } from '../app.js';
import { replyStream } from '../streams.js';
import { documentedOnly } from '../validation.js';

export function register(app: App, engine: Engine): void {
  const running = new Set<AbortController>();
  app.closing.addEventListener('abort', () => {
    for (const preview of running) preview.abort(new RepriceError('unavailable', 'The server is stopping'));
  });

  app.post(
    '/v1/previews',
    {
      schema: {
        tags: ['settings'],
        summary: 'See what a change would do',
        querystring: PreviewQuery,
        body: documentedOnly(PreviewRequest),
        response: { 200: Preview },
      },
    },
    async ({ body, query: { format, sample } }, reply) => {
      if (format === 'csv' && sample) {
        throw new RepriceError(
          'invalid_request',
          'The CSV has every changed price: it cannot go with sample',
        );
      }
      // A preview of a whole catalogue is a lot of work to finish for nobody.
      const preview = new AbortController();
      const { signal } = preview;
      running.add(preview);
      reply.raw.once('close', () => {
        running.delete(preview);
        preview.abort(new RepriceError('invalid_request', 'The client left before the preview was ready'));
      });

      const rulebook = await engine.rulebooks.current();
      const { change, positions } = await parseProposal(engine, rulebook, body);
      if (format !== 'csv') return previewChange(engine, rulebook, change, { sample, positions, signal });
      reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', 'attachment; filename="preview.csv"');
      return reply.send(replyStream(differenceCsv(engine, rulebook, change, signal)));
    },
  );
}

import { IdParams, JobReply, ListOf, ListQuery } from '../../schemas/api.js';
import { RevisionDetails, RevisionParams, RevisionSummary } from '../../schemas/revision.js';
import type { Engine } from '../../src/engine.js';
import { readRevisionDetails, revisionsNewestFirst } from '../../src/rulebook/audit.js';
import { revertJob } from '../../src/rulebook/revert.js';
import type { App } from '../app.js';
import { callerOf } from '../caller.js';
import { numericCursor, pageOf } from '../lists.js';

const tags = ['revisions'];

export function register(app: App, engine: Engine): void {
  app.get(
    '/v1/revisions',
    {
      schema: {
        tags,
        summary: 'List what was changed, when and by whom, newest first',
        querystring: ListQuery,
        response: { 200: ListOf(RevisionSummary) },
      },
    },
    ({ query }) =>
      pageOf(
        revisionsNewestFirst(engine, numericCursor(query, Number.POSITIVE_INFINITY)),
        query,
        ({ number }) => number,
      ),
  );

  app.get(
    '/v1/revisions/:number',
    {
      schema: {
        tags,
        summary: 'Read a revision, with its settings before and after',
        params: RevisionParams,
        response: { 200: RevisionDetails },
      },
    },
    ({ params }) => readRevisionDetails(engine, params.number),
  );

  app.post(
    '/v1/jobs/:id/revert',
    {
      schema: {
        tags: ['jobs'],
        summary: "Undo a job's change, as a new revision",
        params: IdParams,
        response: { 202: JobReply },
      },
    },
    async (request, reply) =>
      reply.status(202).send({ job: await revertJob(engine, callerOf(request), request.params.id) }),
  );
}

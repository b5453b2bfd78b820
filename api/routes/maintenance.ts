import { RestoreResult, Verification, VerificationRequest } from '../../schemas/maintenance.js';
import type { Engine } from '../../src/engine.js';
import { RepriceError } from '../../src/errors.js';
import { backup } from '../../src/maintenance/backup.js';
import { dropBlocks, repair } from '../../src/maintenance/repair.js';
import { restore } from '../../src/maintenance/restore.js';
import { verify } from '../../src/maintenance/verify.js';
import { fold } from '../../src/pricing/fold.js';
import type { App } from '../app.js';
import { callerOf } from '../caller.js';
import { bodyOf, replyStream, streamBodies } from '../streams.js';

const tags = ['operations'];

export function register(app: App, engine: Engine): void {
  streamBodies(app, { exceptJson: true });

  app.post(
    '/v1/verifications',
    {
      schema: {
        tags,
        summary: 'Recompute every price, and compare with the store and the index',
        body: VerificationRequest,
        response: { 200: Verification },
      },
    },
    async (request): Promise<Verification> => {
      const { channel, dropDamaged } = request.body;
      const channels = (await engine.catalog.channels.list()).filter(
        (name) => name === fold(channel ?? name),
      );
      if (channel !== undefined && channels.length === 0)
        throw new RepriceError('not_found', `There is no channel "${channel}"`);
      const findings = await verify(engine, channels);
      if (dropDamaged) await dropBlocks(engine, findings.damaged);
      const repairJob = request.body.repair ? await repair(engine, callerOf(request), findings) : null;
      return { ...findings.report, repairJob };
    },
  );

  app.get(
    '/v1/backup',
    { schema: { tags, summary: 'Download a backup of the running installation' } },
    (_request, reply) =>
      reply
        .type('application/octet-stream')
        .header('content-disposition', 'attachment; filename="reprice.backup"')
        .send(replyStream(backup(engine))),
  );

  app.post(
    '/v1/restore',
    {
      schema: {
        tags,
        summary: 'Restore a backup into an empty installation',
        response: { 200: RestoreResult },
      },
    },
    (request) => restore(engine, bodyOf(request)),
  );
}

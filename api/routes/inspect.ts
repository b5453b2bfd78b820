import { FileInspection, FileOptions } from '../../schemas/price.js';
import { inspectFile } from '../../src/files/inspect-file.js';
import type { App } from '../app.js';
import { bodyOf, contentTypeOf, streamBodies } from '../streams.js';

export function register(app: App): void {
  streamBodies(app);

  app.post(
    '/v1/prices/inspect',
    {
      schema: {
        tags: ['prices'],
        summary: 'Show how a file would be read',
        description: "Send a file's first 256 KB, or a whole workbook. Nothing is stored.",
        querystring: FileOptions,
        response: { 200: FileInspection },
      },
    },
    (request): Promise<FileInspection> => inspectFile(bodyOf(request), contentTypeOf(request), request.query),
  );
}

import { Type } from '@sinclair/typebox';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  JobReply,
  ListOf,
  RecalculationRequest,
  SetParams,
  SettingListQuery,
  SettingParams,
  SettingReply,
  SettingsReply,
} from '../../schemas/api.js';
import { SettingsFileOptions } from '../../schemas/price.js';
import { Setting, type SettingDraft, SettingInput } from '../../schemas/setting.js';
import type { Engine } from '../../src/engine.js';
import { RepriceError } from '../../src/errors.js';
import { readSettings } from '../../src/files/read-settings.js';
import { changeSettings } from '../../src/rulebook/change-settings.js';
import type { Change } from '../../src/rulebook/commit.js';
import { parseScope, parseSetting, withoutOwnId } from '../../src/rulebook/parse-setting.js';
import type { Rulebook } from '../../src/rulebook/rulebook.js';
import { settingSearch } from '../../src/rulebook/search-settings.js';
import {
  addSettings,
  editSetting,
  existingSetting,
  recalculate,
  removeSetting,
  replaceSet,
} from '../../src/rulebook/setting-changes.js';
import type { App } from '../app.js';
import { callerOf } from '../caller.js';
import { numericCursor, pageOf } from '../lists.js';
import { bodyOf, contentTypeOf, streamBodies } from '../streams.js';
import { documentedOnly } from '../validation.js';

const tags = ['settings'];
const one = { tags, body: documentedOnly(SettingInput), response: { 202: SettingReply } };
const many = {
  tags,
  description: 'A JSON array, or `text/csv` with one setting a row.',
  querystring: SettingsFileOptions,
  body: documentedOnly(Type.Array(SettingInput)),
  response: { 202: SettingsReply },
};

async function settingsOf(request: FastifyRequest, query: SettingsFileOptions): Promise<SettingDraft[]> {
  const { body } = request;
  if (Array.isArray(body)) return body.map((setting, i) => parseSetting(setting, `Setting ${i + 1}`));
  const type = contentTypeOf(request);
  if (type === '' || /^application\/json/i.test(type)) {
    throw new RepriceError('invalid_request', 'The body must be an array of settings');
  }
  const drafts = await readSettings(bodyOf(request), type, query);
  // An Idempotency-Key is checked against the body, which a stream leaves unset.
  request.body = drafts;
  return drafts;
}

export function register(app: App, engine: Engine): void {
  const change = (
    request: FastifyRequest,
    reply: FastifyReply,
    decide: (rulebook: Rulebook) => Change,
  ): ReturnType<typeof changeSettings> => {
    reply.status(202);
    return changeSettings(engine, callerOf(request), decide);
  };

  app.post('/v1/price-settings', { schema: { ...one, summary: 'Add a setting' } }, async (request, reply) => {
    const draft = parseSetting(request.body);
    const { revision, job } = await change(request, reply, (rulebook) => addSettings(rulebook, [draft]));
    return { setting: revision.put[0], job };
  });

  app.put(
    '/v1/price-settings/:id',
    { schema: { ...one, summary: 'Edit a setting', params: SettingParams } },
    async (request, reply) => {
      const { id } = request.params;
      const { revision, job } = await change(request, reply, (rulebook) =>
        editSetting(rulebook, id, parseSetting(withoutOwnId(request.body, existingSetting(rulebook, id)))),
      );
      return { setting: revision.put[0], job };
    },
  );

  app.delete(
    '/v1/price-settings/:id',
    { schema: { tags, summary: 'Remove a setting', params: SettingParams, response: one.response } },
    async (request, reply) => {
      const { revision, job } = await change(request, reply, (rulebook) =>
        removeSetting(rulebook, request.params.id),
      );
      return { setting: revision.replaced[0], job };
    },
  );

  app.register(async (context) => {
    const files = context as App;
    streamBodies(files, { exceptJson: true });

    files.post(
      '/v1/price-settings/batch',
      { schema: { ...many, summary: 'Add settings as one revision and one job' } },
      async (request, reply) => {
        const drafts = await settingsOf(request, request.query);
        if (drafts.length === 0) throw new RepriceError('invalid_request', 'The batch has no settings');
        const { revision, job } = await change(request, reply, (rulebook) => addSettings(rulebook, drafts));
        return { settings: revision.put, job };
      },
    );

    files.put(
      '/v1/price-setting-sets/:name',
      { schema: { ...many, summary: 'Replace a named set of settings', params: SetParams } },
      async (request, reply) => {
        const { name } = request.params;
        const drafts = await settingsOf(request, request.query);
        const { job } = await change(request, reply, (rulebook) => replaceSet(rulebook, name, drafts));
        const { settings } = await engine.rulebooks.current();
        return { settings: settings.filter(({ set }) => set === name), job };
      },
    );
  });

  app.get(
    '/v1/price-settings',
    {
      schema: {
        tags,
        summary: 'List settings',
        querystring: SettingListQuery,
        response: { 200: ListOf(Setting) },
      },
    },
    async ({ query }) => {
      const isNewestFirst = query.order === 'newest';
      const from = numericCursor(query, isNewestFirst ? Number.POSITIVE_INFINITY : 0);
      const isFound = settingSearch(query.search ?? '');
      const { settings } = await engine.rulebooks.current();
      const matching = settings
        .filter(({ id }) => (isNewestFirst ? id <= from : id >= from))
        .filter(({ type, set }) => type === (query.type ?? type) && set === (query.set ?? set))
        .filter(isFound);
      return pageOf(isNewestFirst ? matching.reverse() : matching, query, ({ id }) => id);
    },
  );

  app.get(
    '/v1/price-settings/:id',
    { schema: { tags, summary: 'Read a setting', params: SettingParams, response: { 200: Setting } } },
    async ({ params }) => existingSetting(await engine.rulebooks.current(), params.id),
  );

  app.post(
    '/v1/recalculations',
    {
      schema: {
        tags: ['jobs'],
        summary: 'Recalculate a scope',
        body: RecalculationRequest,
        response: { 202: JobReply },
      },
    },
    async (request, reply) => {
      const scope = parseScope(request.body.scope);
      const { job } = await change(request, reply, () => recalculate(scope));
      return { job };
    },
  );
}

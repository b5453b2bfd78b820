import type { Setting, SettingDraft } from '../../schemas/setting.js';
import { trialChange } from '../campaigns/trial.js';
import type { Engine } from '../engine.js';
import { LIMITS } from '../limits.js';
import type { Change } from '../rulebook/commit.js';
import { Fields, refuse, shown } from '../rulebook/fields.js';
import { parseSetting, withoutOwnId } from '../rulebook/parse-setting.js';
import type { Rulebook } from '../rulebook/rulebook.js';
import {
  addSettings,
  editSetting,
  existingSetting,
  removeSetting,
  replaceSet,
} from '../rulebook/setting-changes.js';

const ID = { allows: (id: number): boolean => id > 0, text: 'above 0' };

export interface Proposal {
  change: Change;
  /** The settings that the change puts in, each with its position in the request. */
  positions: Map<Setting, number>;
}

interface Proposed {
  /** Of the setting that it edits. */
  id?: number;
  draft: SettingDraft;
}

/** The change that a preview request describes, made by the functions that make real changes. */
export async function parseProposal(engine: Engine, rulebook: Rulebook, body: unknown): Promise<Proposal> {
  const request = new Fields(body, '', 'The body');
  request.allowOnly(['settings', 'remove', 'set', 'campaign'], 'a field of a preview');
  const removed = listOf(request, 'remove').map((id, i) => {
    if (typeof id !== 'number') refuse(`remove[${i}] must be a setting's id, not ${shown(id)}`);
    return id;
  });
  const proposal = request.has('campaign')
    ? await campaignProposal(engine, request, rulebook)
    : proposalOf(request, rulebook);
  const removals = [...new Set(removed)].flatMap((id) => removeSetting(rulebook, id).replaced);
  const { replaced } = proposal.change;
  const seen = new Set<number>();
  for (const { id } of [...replaced, ...removals]) {
    if (seen.has(id)) refuse(`Setting ${id} is changed twice in this preview`);
    seen.add(id);
  }
  return { ...proposal, change: { ...proposal.change, replaced: [...replaced, ...removals] } };
}

function proposalOf(request: Fields, rulebook: Rulebook): Proposal {
  if (!request.has('settings') && (request.has('set') || !request.has('remove'))) {
    request.refuse(
      'settings',
      request.has('set') ? "the set's new settings" : 'a list, unless there is remove or campaign',
    );
  }
  const proposed = listOf(request, 'settings').map((input, i) =>
    parseProposed(input, `settings[${i}]`, rulebook),
  );
  return request.has('set')
    ? setProposal(request.text('set', LIMITS.termLength), proposed, rulebook)
    : settingsProposal(proposed, rulebook);
}

function listOf(fields: Fields, field: string): unknown[] {
  const list = fields.has(field) ? fields.values[field] : [];
  if (Array.isArray(list) && list.length <= LIMITS.settings) return list;
  fields.refuse(field, `a list of at most ${LIMITS.settings}`);
}

function parseProposed(input: unknown, where: string, rulebook: Rulebook): Proposed {
  const fields = new Fields(input, where, 'A setting');
  if (!fields.has('id')) return { draft: parseSetting(input, where) };
  const id = fields.integer('id', ID);
  return { id, draft: parseSetting(withoutOwnId(input, existingSetting(rulebook, id)), where) };
}

function settingsProposal(proposed: readonly Proposed[], rulebook: Rulebook): Proposal {
  const additions = addSettings(
    rulebook,
    proposed.filter(({ id }) => id === undefined).map(({ draft }) => draft),
  );
  const replaced: Setting[] = [];
  let added = 0;
  const put = proposed.map(({ id, draft }) => {
    if (id === undefined) return additions.put[added++];
    const edit = editSetting(rulebook, id, draft);
    replaced.push(...edit.replaced);
    return edit.put[0];
  });
  return {
    change: { ...additions, put, replaced },
    positions: new Map(put.map((setting, i) => [setting, i])),
  };
}

function setProposal(name: string, proposed: readonly Proposed[], rulebook: Rulebook): Proposal {
  const edit = proposed.findIndex(({ id }) => id !== undefined);
  if (edit >= 0) refuse(`settings[${edit}].id cannot go with set, which replaces all of its settings`);
  const drafts = proposed.map(({ draft }) => draft);
  return withPositions(replaceSet(rulebook, name, drafts), drafts);
}

/** A campaign's times play no part: it is previewed as if it started now. */
async function campaignProposal(engine: Engine, request: Fields, rulebook: Rulebook): Promise<Proposal> {
  if (request.has('settings') || request.has('set')) refuse('campaign cannot go with settings or set');
  const { campaign } = request.values;
  if (typeof campaign === 'string') return withPositions(await trialChange(engine, rulebook, campaign), []);
  const fields = new Fields(campaign, 'campaign', 'A campaign');
  if (!fields.has('settings')) fields.refuse('settings', 'a list');
  const settings = listOf(fields, 'settings').map((input, i) =>
    parseSetting(input, `campaign.settings[${i}]`),
  );
  const id = fields.has('id') ? fields.text('id', LIMITS.termLength) : undefined;
  return withPositions(await trialChange(engine, rulebook, { id, settings }), settings);
}

/** Drafts that come again unchanged are not put in. The others are known by their scopes, which are not copied. */
function withPositions(change: Change, drafts: readonly SettingDraft[]): Proposal {
  const byScope = new Map(drafts.map(({ scope }, i) => [scope, i]));
  return {
    change,
    positions: new Map(change.put.map((setting, i) => [setting, byScope.get(setting.scope) ?? i])),
  };
}

import { isDeepStrictEqual } from 'node:util';
import type { Scope } from '../../schemas/scope.js';
import type { Setting, SettingDraft } from '../../schemas/setting.js';
import { groupBy } from '../collections.js';
import { RepriceError } from '../errors.js';
import type { Change } from './commit.js';
import type { Rulebook } from './rulebook.js';

/* What each request means for a given rulebook. Nothing here writes. */

export function addSettings(rulebook: Rulebook, drafts: readonly SettingDraft[]): Change {
  const put = drafts.map((draft, i): Setting => ({ id: rulebook.snapshot.nextSettingId + i, ...draft }));
  return settingChange(
    put.length === 1 ? `Added ${describe(put[0])}` : `Added ${put.length} settings`,
    put,
    [],
  );
}

export function editSetting(rulebook: Rulebook, id: number, draft: SettingDraft): Change {
  const old = editableSetting(rulebook, id);
  const edited: Setting = { id, ...draft, ...(old.set !== undefined && { set: old.set }) };
  return settingChange(`Edited ${describe(edited)}`, [edited], [old]);
}

export function removeSetting(rulebook: Rulebook, id: number): Change {
  const old = editableSetting(rulebook, id);
  return settingChange(`Removed ${describe(old)}`, [], [old]);
}

/**
 * A setting that comes again unchanged keeps its id, so that its prices need no job and its discount
 * does not begin anew. Ids settle ties within a type, so that holds only while they still rise in order.
 */
export function replaceSet(rulebook: Rulebook, set: string, drafts: readonly SettingDraft[]): Change {
  const members = rulebook.settings.filter((setting) => setting.set === set);
  const waiting = groupBy(members.toReversed(), (setting) => setting.type);
  const kept = new Set<Setting>();
  const put: Setting[] = [];
  for (const draft of drafts) {
    const candidates = waiting.get(draft.type) ?? [];
    let candidate = candidates.pop();
    while (candidate && !isDeepStrictEqual(candidate, asStored({ id: candidate.id, ...draft, set }))) {
      candidate = candidates.pop();
    }
    if (candidate) kept.add(candidate);
    else put.push({ id: rulebook.snapshot.nextSettingId + put.length, ...draft, set });
  }
  const replaced = members.filter((setting) => !kept.has(setting));
  return settingChange(`Replaced the set "${set}"`, put, replaced);
}

export function recalculate(scope: Scope, summary: string = 'Recalculated on demand'): Change {
  return { summary, job: { type: 'Recalculation', externalId: null }, put: [], replaced: [], scope };
}

export function existingSetting(rulebook: Rulebook, id: number): Setting {
  const setting = rulebook.setting(id);
  if (!setting) throw new RepriceError('not_found', `There is no price setting ${id}`);
  return setting;
}

function editableSetting(rulebook: Rulebook, id: number): Setting {
  const setting = existingSetting(rulebook, id);
  if (setting.campaign !== undefined) {
    throw new RepriceError(
      'conflict',
      `Setting ${id} belongs to campaign ${setting.campaign}: change the campaign`,
    );
  }
  return setting;
}

function asStored(setting: Setting): Setting {
  return JSON.parse(JSON.stringify(setting));
}

function settingChange(summary: string, put: Setting[], replaced: Setting[]): Change {
  return {
    summary,
    job: { type: 'PriceSetting', externalId: (put[0] ?? replaced[0])?.id ?? null },
    put,
    replaced,
  };
}

function describe({ id, type, name }: Setting): string {
  return `${type} ${id}${name === undefined ? '' : ` "${name}"`}`;
}

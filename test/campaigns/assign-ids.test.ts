import t from 'tap';
import type { SettingDraft } from '../../schemas/setting.js';
import { assignIds } from '../../src/campaigns/assign-ids.js';

/** The ids after an edit, where the settings before had 1, 2 and so on, and new ones start at 10. */
function idsAfter(fields: object, before: string[], after: string[]) {
  const draft = (percent: string) => ({ scope: {}, percent, ...fields }) as SettingDraft;
  const members = before.map((percent, i) => ({ id: i + 1, ...draft(percent), campaign: 'c' }));
  let next = 10;
  return assignIds(members, after.map(draft), () => next++);
}

t.test('competing discounts keep their ids wherever they stand', async (t) => {
  t.same(idsAfter({ type: 'discount' }, ['5', '6', '7'], ['7', '8', '5', '9']), [3, 2, 1, 10]);
});

t.test("where order decides the price, ids rise in the campaign's order", async (t) => {
  for (const fields of [{ type: 'markup' }, { type: 'discount', stack: true }]) {
    t.same(idsAfter(fields, ['5', '6'], ['4', '5', '6']), [1, 2, 10]);
    t.same(idsAfter(fields, ['5', '6', '7'], ['8', '7']), [1, 3]);
  }
});

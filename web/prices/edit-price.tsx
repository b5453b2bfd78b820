import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ImportResult } from '../../schemas/changes.js';
import type { Price, PriceChangeInput } from '../../schemas/price.js';
import { request } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { isGuardMessage, withoutApiAdvice } from '../api/write.js';
import { Form, TextField } from '../ui/controls.js';
import { ask, Dialog } from '../ui/dialog.js';
import { FormFooter } from '../ui/form-footer.js';
import { withQuery } from '../url.js';

/** Resolves to false where the guard objects and the user backs out. */
async function send(change: PriceChangeInput, confirm: boolean = false): Promise<boolean> {
  const url = withQuery('/v1/prices', { confirm });
  const [error] = (await request<ImportResult>(url, { method: 'POST', body: [change] })).errors;
  if (!error) return true;
  if (confirm || !isGuardMessage(error.reason)) throw new Error(error.reason);
  const body = <p>{withoutApiAdvice(error.reason)}</p>;
  return (
    (await ask({ title: 'The guard stopped this change', body, action: 'Save anyway' })) && send(change, true)
  );
}

interface EditPriceProps {
  price: Price;
  onSaved: () => void;
  onClose: () => void;
}

export function EditPrice({ price, onSaved, onClose }: EditPriceProps): VNode {
  const [basePrice, setBasePrice] = useState(price.basePrice);
  const [cost, setCost] = useState(price.cost ?? '');
  const action = useAction();
  const { channel, sku, baseCurrency } = price;

  async function save(): Promise<void> {
    if (await send({ channel, sku, baseCurrency, basePrice, cost: cost.trim() || null })) onSaved();
  }

  return (
    <Dialog title="Edit base price and cost" onClose={onClose}>
      <Form onSubmit={() => action.run(save)}>
        <p class="muted">
          Both are before tax, in {baseCurrency}. The next import of this price overwrites them.
        </p>
        <div class="fields">
          <TextField label="Base price" required value={basePrice} onChange={setBasePrice} />
          <TextField label="Cost" placeholder="None" value={cost} onChange={setCost} />
        </div>
        <FormFooter action={action} label="Save" cancel={onClose} />
      </Form>
    </Dialog>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useAction } from '../api/use-action.js';
import { writeAndFollow } from '../api/write.js';
import { Field, Form, TextField } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { FormFooter } from '../ui/form-footer.js';
import { path } from '../url.js';

export function ImportSettings({ onClose }: { onClose: () => void }): VNode {
  const [file, setFile] = useState<File>();
  const [set, setSet] = useState('');
  const action = useAction();
  const name = set.trim();
  const send = (): Promise<void> =>
    name === ''
      ? writeAndFollow('/v1/price-settings/batch', { method: 'POST', body: file })
      : writeAndFollow(path`/v1/price-setting-sets/${name}`, { method: 'PUT', body: file });

  return (
    <Dialog title="Import settings" onClose={onClose}>
      <Form deliberate onSubmit={() => action.run(send)}>
        <p>
          The file is applied as one revision, with no preview. The guard checks it, and its job can be
          reverted.
        </p>
        <Field
          label="File"
          hint="JSON, or CSV with one setting a row and columns such as type, brand and percent."
        >
          {(attributes) => (
            <input
              {...attributes}
              type="file"
              required
              onChange={(event) => setFile(event.currentTarget.files?.[0])}
            />
          )}
        </Field>
        <TextField
          label="Set"
          placeholder="None"
          hint="With a name, the file replaces the settings last imported under it, such as yesterday's rates."
          value={set}
          onChange={setSet}
        />
        <FormFooter action={action} label="Apply" cancel={onClose} />
      </Form>
    </Dialog>
  );
}

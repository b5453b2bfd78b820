import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { signIn } from './api/session.js';
import { Button, Form, TextField } from './ui/controls.js';
import { Dialog } from './ui/dialog.js';
import { Notice } from './ui/states.js';

/** Anything else cannot go into a header. */
const PRINTABLE = '\\s*[!-~]+\\s*';

export function SignIn({ refused }: { refused: boolean }): VNode {
  const [token, setToken] = useState('');
  return (
    <Dialog title="Sign in to Reprice">
      <Form onSubmit={() => signIn(token.trim())}>
        {refused && <Notice tone="bad">The server did not accept that token.</Notice>}
        <TextField
          label="Access token"
          type="password"
          hint="Whoever runs this server can make you one. It is kept until you close this tab."
          required
          pattern={PRINTABLE}
          value={token}
          onChange={setToken}
        />
        <div class="actions end">
          <Button kind="primary">Sign in</Button>
        </div>
      </Form>
    </Dialog>
  );
}

import type { VNode } from 'preact';
import type { Action } from '../api/use-action.js';
import { navigate } from '../router.js';
import { Button } from './controls.js';
import { Failure } from './states.js';

interface FormFooterProps {
  action: Action;
  /** The label of the button that submits. */
  label: string;
  disabled?: boolean;
  /** What Cancel does, or the page that it opens. */
  cancel: (() => void) | string;
}

/** The end of a form that writes: why it failed, and its two buttons. */
export function FormFooter({ action, label, disabled, cancel }: FormFooterProps): VNode {
  return (
    <>
      <Failure error={action.error} />
      <div class="actions end">
        <Button onClick={typeof cancel === 'string' ? () => navigate(cancel) : cancel}>Cancel</Button>
        <Button kind="primary" writes disabled={action.busy || disabled}>
          {label}
        </Button>
      </div>
    </>
  );
}

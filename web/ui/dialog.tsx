import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { createStore, useStore } from '../store.js';
import { Button } from './controls.js';

interface DialogProps {
  title: string;
  /** Without it, Escape does not close the dialog. */
  onClose?: () => void;
  children: ComponentChildren;
}

/** The browser's own modal, which holds the focus and gives it back. */
export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={element} aria-labelledby={id} onClose={onClose ?? (() => element.current?.showModal())}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface Question {
  title: string;
  body: ComponentChildren;
  /** The label of the button that says yes. */
  action: string;
}

const open = createStore<(Question & { answer(yes: boolean): void }) | undefined>(undefined);

/** Asks before a step that is hard to take back. */
export function ask(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (yes: boolean): void => {
      // A dialog reports its closing late, when the next question may be open already.
      if (open.get()?.answer === answer) open.set(undefined);
      resolve(yes);
    };
    open.set({ ...question, answer });
  });
}

// Going back must not leave a question about the page before.
addEventListener('hashchange', () => open.get()?.answer(false));

export function OpenQuestion(): VNode | null {
  const question = useStore(open);
  if (!question) return null;
  return (
    <Dialog key={question.title} title={question.title} onClose={() => question.answer(false)}>
      {question.body}
      <div class="actions end">
        <button type="button" class="button" autofocus onClick={() => question.answer(false)}>
          Cancel
        </button>
        <Button kind="danger" onClick={() => question.answer(true)}>
          {question.action}
        </Button>
      </div>
    </Dialog>
  );
}

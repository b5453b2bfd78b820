import { useRef, useState } from 'preact/hooks';

export interface Action {
  busy: boolean;
  error: Error | undefined;
  /** Does nothing while earlier work runs, so that a double click changes prices once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    running.current = false;
  }
  return { busy: state.busy, error: state.error, run };
}

import type { ComponentChildren, VNode } from 'preact';
import { statusOf } from '../api/client.js';
import type { Resource } from '../api/use-resource.js';
import { labelOf } from '../format.js';

export type Tone = 'neutral' | 'good' | 'busy' | 'warning' | 'bad';

const TONES: Record<string, Tone> = {
  priced: 'good',
  completed: 'good',
  active: 'good',
  running: 'busy',
  scheduled: 'busy',
  paused: 'warning',
  unpriced: 'warning',
  failed: 'bad',
};

export function Status({ of, tone = TONES[of] ?? 'neutral' }: { of: string; tone?: Tone }): VNode {
  return <span class={`status ${tone}`}>{labelOf(of)}</span>;
}

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error | undefined; retry?: () => void }): VNode | null {
  if (!error) return null;
  const mayPass = (statusOf(error) ?? 500) >= 500;
  return (
    <Notice tone="bad">
      <p>{error.message}</p>
      {retry && mayPass && (
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      )}
    </Notice>
  );
}

interface EmptyProps {
  title: string;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ title, action, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && <div class="actions">{action}</div>}
    </div>
  );
}

export function Loading(): VNode {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface LoadedProps<Data> {
  resource: Resource<Data>;
  children: (data: Data) => ComponentChildren;
}

/** A resource in each of its states. What was read last stays in view while the next is on its way. */
export function Loaded<Data>({ resource, children }: LoadedProps<Data>): VNode {
  const { data, error, loading, reload } = resource;
  return (
    <div class="stack" aria-busy={loading}>
      <Failure error={error} retry={reload} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </div>
  );
}

import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId } from 'preact/hooks';

interface PageProps {
  title: string;
  lead?: ComponentChildren;
  parent?: { href: string; label: string };
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, lead, parent, actions, children }: PageProps): VNode {
  useEffect(() => {
    document.title = `${title} · Reprice`;
  }, [title]);
  return (
    <>
      <header class="page-header">
        <div>
          {parent && (
            <a class="parent" href={parent.href}>
              <span aria-hidden="true">← </span>
              {parent.label}
            </a>
          )}
          <h1>
            <bdi>{title}</bdi>
          </h1>
          {lead && <p class="lead">{lead}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </>
  );
}

interface CardProps {
  title?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={title && id}>
      {title && (
        <header>
          <h2 id={id}>{title}</h2>
          {aside}
        </header>
      )}
      {children}
    </section>
  );
}

type Entries = Record<string, ComponentChildren>;

/** Named values, as large `figures` or as a list of `facts`. Those that are undefined are left out. */
export function Values({ as, of }: { as: 'figures' | 'facts'; of: Entries }): VNode {
  const entries = Object.entries(of).filter(([, value]) => value !== undefined);
  return (
    <dl class={as}>
      {entries.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

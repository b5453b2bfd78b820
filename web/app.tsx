import type { VNode } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import type { Identity } from '../schemas/token.js';
import { currentToken, isReadOnly, signOut, tokenPrompt } from './api/session.js';
import { useResource } from './api/use-resource.js';
import { SECTIONS, type Section } from './pages.js';
import { type Route, route } from './router.js';
import { SignIn } from './sign-in.js';
import { useStore } from './store.js';
import { Button } from './ui/controls.js';
import { OpenQuestion } from './ui/dialog.js';
import { Page } from './ui/page.js';
import { Empty, Failure, Notice } from './ui/states.js';

function Content({ section, place }: { section: Section | undefined; place: Route }): VNode {
  const [error, retry] = useErrorBoundary();
  if (error) return <Failure error={new Error(`This page could not be shown: ${error}`)} retry={retry} />;
  if (section) return section.page(place);
  return (
    <Page title="Not found">
      <Empty title="There is no such page" action={<a href="#/">Go to the overview</a>} />
    </Page>
  );
}

export function App(): VNode {
  const place = useStore(route);
  const prompt = useStore(tokenPrompt);
  const readOnly = useStore(isReadOnly);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(place.path);
  const section = SECTIONS.find(({ name }) => name === place.parts[0]);

  const caller = useResource<Identity>('/v1/me').data;
  useEffect(() => isReadOnly.set(caller?.access === 'read'), [caller]);

  // As after a real page load, reading and tabbing start from the top of the new page.
  useLayoutEffect(() => {
    if (shownPath.current === place.path) return;
    shownPath.current = place.path;
    main.current?.focus();
    scrollTo(0, 0);
  }, [place.path]);

  return (
    <div class="shell">
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <header class="sidebar">
        <span class="brand">
          <img src="console/icon.svg" alt="" width="26" height="26" />
          Reprice
        </span>
        <nav aria-label="Sections">
          {SECTIONS.map(({ name, label, icon }) => (
            <a key={name} href={`#/${name}`} aria-current={name === section?.name ? 'page' : undefined}>
              <svg viewBox="0 0 20 20" aria-hidden="true">
                <path d={icon} />
              </svg>
              {label}
            </a>
          ))}
        </nav>
        <footer>
          <a href="docs" target="_blank" rel="noreferrer">
            API docs
          </a>
          {currentToken() !== null && (
            <>
              <bdi>{caller?.name}</bdi>
              <Button onClick={signOut}>Sign out</Button>
            </>
          )}
        </footer>
      </header>
      <main ref={main} tabIndex={-1} class="stack">
        {readOnly && (
          <Notice tone="neutral">This token is read-only: you can look, preview and export.</Notice>
        )}
        <Content key={place.path} section={section} place={place} />
      </main>
      <OpenQuestion />
      {prompt && <SignIn refused={prompt.refused} />}
    </div>
  );
}

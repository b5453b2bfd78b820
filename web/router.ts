import { createStore, type Store } from './store.js';

/** The place lies in the URL's fragment, so every page can be bookmarked and the server needs only `/`. */
export interface Route {
  path: string;
  parts: string[];
  query: Record<string, string | undefined>;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function currentRoute(): Route {
  const [path, query] = location.hash.replace(/^#\/?/, '').split('?');
  return { path, parts: path.split('/').map(decode), query: Object.fromEntries(new URLSearchParams(query)) };
}

export const route: Store<Route> = createStore(currentRoute());
addEventListener('hashchange', () => route.set(currentRoute()));

export function navigate(href: string): void {
  location.hash = href;
}

/** For filters: Back should leave the page, not undo each keystroke. */
export function replaceRoute(href: string): void {
  history.replaceState(null, '', href);
  route.set(currentRoute());
}

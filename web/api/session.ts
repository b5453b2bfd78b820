import { createStore, type Store } from '../store.js';

const TOKEN_KEY = 'reprice.token';

/** Set while requests wait for a token. */
export const tokenPrompt: Store<{ refused: boolean } | undefined> = createStore<
  { refused: boolean } | undefined
>(undefined);
export const isReadOnly: Store<boolean> = createStore(false);

const waiting: (() => void)[] = [];

export function currentToken(): string | null {
  return sessionStorage.getItem(TOKEN_KEY);
}

/** Resolves once the user has given another token. The page stays as it is meanwhile, forms included. */
export function askForToken(): Promise<void> {
  tokenPrompt.set({ refused: currentToken() !== null });
  return new Promise((resolve) => waiting.push(resolve));
}

export function signIn(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
  isReadOnly.set(false);
  tokenPrompt.set(undefined);
  for (const resume of waiting.splice(0)) resume();
}

export function signOut(): void {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
}

import { useEffect, useState } from 'preact/hooks';
import type { List } from '../../schemas/api.js';
import { withQuery } from '../url.js';
import { request, statusOf } from './client.js';

export interface Resource<Data> {
  /** The latest answer. While `loading`, it may belong to the request before. */
  data: Data | undefined;
  error: Error | undefined;
  loading: boolean;
  reload(): void;
}

export interface ResourceOptions<Data> {
  /** Makes it a POST that writes nothing. Compared by identity. */
  body?: unknown;
  /** Milliseconds until it is read again, or undefined to stop. */
  refresh?: (data: Data) => number | undefined;
}

interface Answer<Data> {
  data?: Data;
  error?: Error;
  url?: string;
  body?: unknown;
}

const RETRY_MS = 3000;

/** Reads `url`, again whenever it changes, and not at all while it is undefined. */
export function useResource<Data>(
  url: string | undefined,
  options: ResourceOptions<Data> = {},
): Resource<Data> {
  const { body, refresh } = options;
  const [answer, setAnswer] = useState<Answer<Data>>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (url === undefined) return setAnswer({});
    const stop = new AbortController();
    const { signal } = stop;
    let timer: number | undefined;
    let latest = answer.url === url && answer.body === body ? answer.data : undefined;

    const read = async (): Promise<void> => {
      let error: Error | undefined;
      try {
        latest = await request<Data>(url, { method: body === undefined ? 'GET' : 'POST', body, signal });
      } catch (failure) {
        error = failure as Error;
      }
      if (signal.aborted) return;
      setAnswer({ data: latest, error, url, body });
      // A live view outlasts a restart of the server.
      const mayPass = refresh !== undefined && (statusOf(error) ?? 500) >= 500;
      const pause = error ? (mayPass ? RETRY_MS : undefined) : latest && refresh?.(latest);
      if (typeof pause === 'number') timer = setTimeout(read, pause);
    };
    void read();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [url, body, attempt]);

  const loading = url !== undefined && (answer.url !== url || answer.body !== body);
  return {
    data: answer.data,
    error: loading ? undefined : answer.error,
    loading,
    reload: () => setAttempt((count) => count + 1),
  };
}

export interface PagedList<Item> extends Resource<List<Item>> {
  page: number;
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
}

export const PAGE_SIZE = 50;

/** One page at a time, so that a list of any length costs the same. */
export function usePagedList<Item>(url: string, options?: ResourceOptions<List<Item>>): PagedList<Item> {
  const [trail, setTrail] = useState({ url, cursors: [] as string[] });
  const cursors = trail.url === url ? trail.cursors : [];
  const list = useResource<List<Item>>(withQuery(url, { limit: PAGE_SIZE, cursor: cursors.at(-1) }), options);
  const next = list.data?.next;
  const turn = (to: string[]) => (): void => {
    if (!list.loading) setTrail({ url, cursors: to });
  };
  return {
    ...list,
    page: cursors.length + 1,
    previous: cursors.length > 0 ? turn(cursors.slice(0, -1)) : undefined,
    next: next ? turn([...cursors, next]) : undefined,
  };
}

/** The value as it last stood still, so that typing does not send a request for each key. */
export function useSettled<Value>(value: Value, milliseconds: number = 300): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

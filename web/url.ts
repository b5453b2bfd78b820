export type Query = Record<string, string | number | boolean | string[] | undefined>;

/** A template tag that escapes each value as one part of the path. */
export function path(texts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(texts, ...values.map(encodeURIComponent));
}

/** Adds to the URL's query. Options that are blank, false or undefined are left out. */
export function withQuery(url: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value || value === 0 ? [[name, String(value)]] : [])),
  );
  if (pairs.length === 0) return url;
  return `${url}${url.includes('?') ? '&' : '?'}${new URLSearchParams(pairs)}`;
}

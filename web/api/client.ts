import type { Problem } from '../../schemas/api.js';
import { askForToken, currentToken, isReadOnly } from './session.js';

export class ApiError extends Error {
  /** `problem` keeps the reply's further members, such as the guard's `impact`. */
  constructor(readonly problem: Problem & Record<string, unknown>) {
    super(problem.detail);
  }
}

export interface Call {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** A file goes as it is, and anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
}

export function statusOf(error: Error | undefined): number | undefined {
  return error instanceof ApiError ? error.problem.status : undefined;
}

async function send(url: string, { method, body, signal }: Call, token: string | null): Promise<Response> {
  const isFile = body instanceof Blob;
  const headers = new Headers();
  if (token !== null) headers.set('authorization', `Bearer ${token}`);
  if (body !== undefined)
    headers.set('content-type', isFile ? 'application/octet-stream' : 'application/json');
  try {
    // Relative, so that the console also works under a proxy's path prefix.
    return await fetch(`.${url}`, { method, headers, signal, body: isFile ? body : JSON.stringify(body) });
  } catch (cause) {
    const advice = isFile ? ' If the file has been saved again since you chose it, choose it again.' : '';
    throw new Error(`The server cannot be reached.${advice}`, { cause });
  }
}

async function failureOf(response: Response): Promise<ApiError> {
  if (response.headers.get('content-type')?.includes('problem+json'))
    return new ApiError(await response.json());
  const { status, statusText: title } = response;
  return new ApiError({ status, title, code: 'unknown', detail: `The server answered ${status} ${title}.` });
}

async function respond(url: string, call: Call): Promise<Response> {
  const token = currentToken();
  const response = await send(url, call, token);
  if (response.ok) return response;
  if (response.status === 401) {
    if (token === currentToken()) await askForToken();
    return respond(url, call);
  }
  if (response.status === 403 && token !== null) isReadOnly.set(true);
  throw await failureOf(response);
}

export async function request<Reply>(url: string, call: Call = {}): Promise<Reply> {
  const response = await respond(url, call);
  return response.status === 204 ? ({} as Reply) : response.json();
}

function save(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** A link streams straight to disk, but cannot carry a token or a body. */
export async function download(url: string, name: string, call?: Call): Promise<void> {
  if (currentToken() === null && !call) return save(`.${url}`, name);
  const href = URL.createObjectURL(await (await respond(url, call ?? {})).blob());
  save(href, name);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

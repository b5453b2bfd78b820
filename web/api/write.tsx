import type { Job } from '../../schemas/job.js';
import type { Preview } from '../../schemas/preview.js';
import { navigate } from '../router.js';
import { PreviewDetails } from '../settings/preview.js';
import { ask } from '../ui/dialog.js';
import { path, withQuery } from '../url.js';
import { ApiError, type Call, request } from './client.js';

const API_ADVICE = / Send it with confirm=true.*$/;

/** Whether the guard refused, going by the advice that ends its messages. */
export function isGuardMessage(message: string): boolean {
  return API_ADVICE.test(message);
}

/** The console has a button for what the API's advice describes. */
export function withoutApiAdvice(message: string): string {
  return message.replace(API_ADVICE, '');
}

/** Sends a change. Where the guard objects it asks, and gives undefined if the user backs out. */
export async function write<Reply>(url: string, call: Call): Promise<Reply | undefined> {
  try {
    return await request<Reply>(url, call);
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.code === 'guard')) throw error;
    // The impact of a full sync is only counts, which its message gives too.
    const impact = error.problem.impact as Preview | Record<string, number>;
    const confirmed = await ask({
      title: 'The guard stopped this change',
      body: impact.histogram ? (
        <PreviewDetails preview={impact as Preview} />
      ) : (
        <p>{withoutApiAdvice(error.message)} Applying it also turns the guard off for the file's rows.</p>
      ),
      action: 'Apply anyway',
    });
    return confirmed ? request<Reply>(withQuery(url, { confirm: true }), call) : undefined;
  }
}

/** Sends a change of the rulebook, and opens its job. */
export async function writeAndFollow(url: string, call: Call): Promise<void> {
  const reply = await write<{ job: Job }>(url, call);
  if (reply) navigate(path`#/jobs/${reply.job.id}`);
}

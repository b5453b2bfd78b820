import { checkBadRecords } from './check-bad-records.js';
import { checkCampaigns } from './check-campaigns.js';
import { checkCopies } from './check-copies.js';
import { checkInputs } from './check-inputs.js';
import { checkJobs, checkRulebookCalls } from './check-jobs.js';
import { checkPrices } from './check-prices.js';
import { type History, PROMISES, type Violation } from './history.js';

const CHECKS = [
  checkPrices,
  checkInputs,
  checkCopies,
  checkRulebookCalls,
  checkCampaigns,
  checkJobs,
  checkBadRecords,
];

/** Every way in which a history breaks one of the five promises of docs/guarantees.md. */
export function check(history: History): Violation[] {
  return CHECKS.flatMap((one) => [...one(history)]);
}

export function describeViolation({ promise, detail }: Violation): string {
  return `Promise ${promise} (${PROMISES[promise]}): ${detail}`;
}

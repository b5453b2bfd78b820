import type { Command } from 'commander';
import type { ExplainedPrice, ExplanationStep, LostSetting } from '../../schemas/explanation.js';
import type { Setting } from '../../schemas/setting.js';
import { describeEffect } from '../../src/pricing/describe.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { formatCount, report, table } from '../output.js';
import { describeScope } from '../scope-options.js';

function nameOf({ id, name, scope }: Setting): string {
  return `${id}${name === undefined ? '' : ` "${name}"`} (${describeScope(scope)})`;
}

function describeLoser({ setting, reason }: LostSetting): string {
  return `  ${nameOf(setting)}: ${describeEffect(setting)}. ${reason}`;
}

function describeLosers({ step, lost, lostCount }: ExplanationStep): string[] {
  if (lostCount === 0) return [];
  const rest = lostCount > lost.length ? [`  and ${formatCount(lostCount - lost.length)} more`] : [];
  return ['', `Lost at ${step}:`, ...lost.map(describeLoser), ...rest];
}

function describeResult({ status, price, regularPrice, currency, reason }: ExplainedPrice): string {
  if (status !== 'priced') return reason === undefined ? status : `${status}: ${reason}`;
  return `${price} ${currency}${price === regularPrice ? '' : `, regularly ${regularPrice}`}`;
}

function describe(explained: ExplainedPrice): string[] {
  const { channel, sku, revision, settled, steps, unused } = explained;
  return [
    `${channel}::${sku} at revision ${revision} is ${describeResult(explained)}`,
    ...(settled ? [] : ['The stored price differs: its job has not reached it yet.']),
    '',
    ...table(steps, {
      Step: ({ description }) => description,
      Value: ({ value, currency }) => value && `${value} ${currency}`,
      Setting: ({ setting }) => setting && nameOf(setting),
    }),
    ...steps.flatMap(describeLosers),
    ...(unused.length > 0 ? ['', 'Matching, but not used:', ...unused.map(describeLoser)] : []),
  ];
}

export function register(program: Command): void {
  program
    .command('explain')
    .description('show how one price is calculated, and which settings won and lost')
    .argument('<channel>')
    .argument('<sku>')
    .action(async (channel: string, sku: string, _options: unknown, command: Command) => {
      const explained = await withClient(command, (client) =>
        client.get<ExplainedPrice>(path`/v1/prices/${channel}/${sku}/explain`),
      );
      report(command, explained, () => describe(explained));
    });
}

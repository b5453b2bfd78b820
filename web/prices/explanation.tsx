import type { VNode } from 'preact';
import type { ExplainedPrice, ExplanationStep, LostSetting } from '../../schemas/explanation.js';
import { describeEffect } from '../../src/pricing/describe.js';
import { countOf, formatMoney } from '../format.js';
import { SettingLink } from '../settings/setting-parts.js';
import { Notice, Status } from '../ui/states.js';

const PAST_FOUR_DECIMALS = /(?<=\.\d{4})\d+/;

function Losers({ summary, losers }: { summary: string; losers: LostSetting[] }): VNode | null {
  if (losers.length === 0) return null;
  return (
    <details>
      <summary>{summary}</summary>
      <ul class="losers">
        {losers.map(({ setting, reason }) => (
          <li key={setting.id}>
            <SettingLink setting={setting} /> · {describeEffect(setting)}
            <small class="below">{reason}</small>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Step({ description, setting, value, currency, lost, lostCount }: ExplanationStep): VNode {
  return (
    <li>
      <div>
        {description}
        {setting && (
          <small class="below">
            <SettingLink setting={setting} />
          </small>
        )}
        <Losers summary={`Won against ${countOf(lostCount, 'setting')}`} losers={lost} />
      </div>
      {value !== null && (
        <span class="number" title={value}>
          {formatMoney(value.replace(PAST_FOUR_DECIMALS, '…'), currency)}
        </span>
      )}
    </li>
  );
}

export function Explanation({ steps, unused, settled, status, price, currency }: ExplainedPrice): VNode {
  return (
    <>
      {!settled && <Notice tone="busy">A job has yet to bring the stored price to this result.</Notice>}
      <ol class="steps">
        {steps.map((step, index) => (
          <Step key={index} {...step} />
        ))}
        <li class="result">
          <div>Shoppers pay</div>
          {status === 'priced' ? (
            <span class="number">{formatMoney(price, currency)}</span>
          ) : (
            <Status of={status} />
          )}
        </li>
      </ol>
      <Losers summary={`${countOf(unused.length, 'matching setting')} had no effect`} losers={unused} />
    </>
  );
}

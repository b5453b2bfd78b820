import type { VNode } from 'preact';
import { path } from '../url.js';

export interface PriceKey {
  channel: string;
  sku: string;
}

export function priceHref({ channel, sku }: PriceKey): string {
  return path`#/prices/${channel}/${sku}`;
}

export function priceUrl({ channel, sku }: PriceKey): string {
  return path`/v1/prices/${channel}/${sku}`;
}

/** `newTab` is for links beside a form that leaving would lose. The opener passes its token on. */
export function PriceLink({ channel, sku, newTab }: PriceKey & { newTab?: boolean }): VNode {
  return (
    <>
      <a href={priceHref({ channel, sku })} {...(newTab && { target: '_blank', rel: 'opener' })}>
        <bdi>{sku}</bdi>
      </a>{' '}
      <small>
        <bdi>{channel}</bdi>
      </small>
    </>
  );
}

import type { SettingDraft } from '../../schemas/setting.js';

/** What a setting does, in a few words. */
export function describeEffect(setting: SettingDraft): string {
  switch (setting.type) {
    case 'currency':
      return `Sold in ${setting.currency}`;
    case 'exchangeRate':
      return `1 ${setting.from} = ${setting.rate} ${setting.to}`;
    case 'markup':
      return `${setting.percent}% markup`;
    case 'fee':
      return `A fee of ${setting.amount} ${setting.currency}`;
    case 'tax':
      return `${setting.percent}% tax`;
    case 'rounding': {
      const ending = setting.ending === undefined ? '' : `, ending in ${setting.ending}`;
      const direction = setting.mode === 'nearest' ? 'to the nearest' : `${setting.mode} to a`;
      return `Rounded ${direction} step of ${setting.step} ${setting.currency}${ending}`;
    }
    case 'fixedPrice':
      return `A ${setting.final ? 'contract' : 'fixed'} price of ${setting.amount} ${setting.currency}`;
    case 'discount': {
      const stacked = setting.stack ? ', stacked' : '';
      if (setting.percent !== undefined) return `${setting.percent}% off${stacked}`;
      if (setting.amount !== undefined) return `${setting.amount} ${setting.currency} off${stacked}`;
      return `A sale price of ${setting.salePrice} ${setting.currency}${stacked}`;
    }
    case 'floor':
      return `At least ${setting.percent}% over cost`;
    case 'exclusion':
      return 'Not for sale';
  }
}

// Numbers are written one way for everyone, the way that they are typed into the forms.
const COUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const PERCENT = new Intl.NumberFormat('en', { maximumFractionDigits: 1, signDisplay: 'exceptZero' });
const INSTANT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });

export const NOTHING = '–';
export const DAY_MS: number = 24 * 60 * 60 * 1000;

export function formatCount(count: number): string {
  return COUNT.format(count);
}

export function countIfAny(count: number): string | undefined {
  return count > 0 ? formatCount(count) : undefined;
}

export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Groups the digits of the API's decimal text. It never becomes a float, so it is shown exactly. */
export function formatMoney(amount: string | null | undefined, currency: string): string {
  if (amount === null || amount === undefined) return NOTHING;
  return `${amount.replace(/^\d+/, (whole) => COUNT.format(BigInt(whole)))}\u00a0${currency}`;
}

export function formatPercentChange(percent: number): string {
  return `${PERCENT.format(percent).replace('-', '−')}%`;
}

export function formatInstant(instant: string | number): string {
  return INSTANT.format(new Date(instant));
}

export function formatDay(instant: number): string {
  return DAY.format(instant);
}

export function formatTime(instant: number): string {
  return TIME.format(instant);
}

export function formatDuration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** `baseCurrency` becomes `Base currency`. */
export function labelOf(name: string): string {
  if (name === 'sku') return 'SKU';
  return (
    name.charAt(0).toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  );
}

import { availableParallelism, cpus, totalmem } from 'node:os';
import { formatBytes, formatCount, formatDuration, table } from '../cli/output.js';
import type { Usage } from './usage.js';

export interface Result extends Usage {
  name: string;
  /** What was timed. */
  work: string;
  /** The prices, rows or changes that it covered, where a rate makes sense. */
  count?: number;
  diskBytes?: number;
  /** Prices that were compared with the exact calculation afterwards. */
  checked?: number;
  /** A job's milliseconds by stage. */
  stages?: Record<string, number>;
  notes?: string[];
}

export function perSecond({ count, milliseconds }: Result): number | undefined {
  return count === undefined ? undefined : (count / milliseconds) * 1000;
}

/** Each is the first result's rate over the second's. */
const COMPARISONS: [string, string][] = [
  ['rate', 'duckdb'],
  ['rate', 'duckdb-rewrite'],
  ['rate', 'postgres'],
  ['20-settings', '25000-settings'],
  ['import', 'import-7m'],
  ['export', 'export-7m'],
  ['replay-clustered', 'replay-plain'],
  ['replay-random', 'replay-plain'],
  ['cluster', 'update-by-query'],
  ['cluster', 'article'],
  ['projection-elasticsearch', 'update-by-query'],
  ['projection-couchbase', 'article'],
];

export interface Ratio {
  of: string;
  to: string;
  ratio: number;
  sizes: [number, number];
}

export function ratiosOf(results: Result[]): Ratio[] {
  return COMPARISONS.flatMap(([of, to]) => {
    const [first, second] = [of, to].map((name) => results.find((result) => result.name === name));
    if (!first?.count || !second?.count) return [];
    const ratio = (first.count / first.milliseconds) * (second.milliseconds / second.count);
    return { of, to, ratio, sizes: [first.count, second.count] };
  });
}

export function describeMachine(): string {
  const { platform, arch, version } = process;
  return `${availableParallelism()} cores (${cpus()[0]?.model}), ${formatBytes(totalmem())}, ${platform} ${arch}, Node ${version}`;
}

function listed(label: string, values: Record<string, number> | undefined, milliseconds: number): string[] {
  const parts = Object.entries(values ?? {}).map(
    ([name, value]) => `${name} ${formatDuration(value * milliseconds)}`,
  );
  return parts.length > 0 ? [`${label}: ${parts.join(', ')}`] : [];
}

export function describeResult(result: Result): string[] {
  const rate = perSecond(result);
  const details = [
    ...(result.notes ?? []),
    ...listed('CPU', result.cpuSeconds, 1000),
    ...listed('Stages', result.stages, 1),
  ];
  return [
    `${result.name}: ${result.work}: ${formatDuration(result.milliseconds)}${rate ? `, ${formatCount(rate)} a second` : ''}`,
    ...details.map((detail) => `    ${detail}`),
  ];
}

export function describeResults(results: Result[]): string[] {
  const ratios = ratiosOf(results);
  const figures = table(results, {
    Row: (result) => result.name,
    Size: (result) => result.count,
    Time: (result) => formatDuration(result.milliseconds),
    'A second': perSecond,
    'Peak memory': ({ peakBytes }) => peakBytes && formatBytes(peakBytes),
    Disk: ({ diskBytes }) => diskBytes && formatBytes(diskBytes),
    Checked: (result) => result.checked,
  });
  if (ratios.length === 0) return figures;
  return [
    ...figures,
    '',
    ...table(ratios, {
      'Rate of': ({ of }) => of,
      'Over that of': ({ to }) => to,
      Ratio: ({ ratio }) => `${ratio.toFixed(2)}×`,
      Sizes: ({ sizes }) => sizes.map(formatCount).join(' and '),
    }),
  ];
}

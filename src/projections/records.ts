import type { ProjectionDirectory, ProjectionRecord, ProjectorReport } from '../../schemas/projection.js';
import { SECOND } from '../clock.js';
import type { Engine } from '../engine.js';
import { RepriceError } from '../errors.js';
import { readDocument, updateDocument } from '../storage/documents.js';

const DIRECTORY = 'projections';
/** A projector that has not reported for this long is taken for dead, and others take over its work. */
export const REPORT_LIFE: number = 20 * SECOND;

export function recordKey(name: string): string {
  return `projection/${name}`;
}

export function groupOf(name: string): string {
  return `projection-${name}`;
}

export async function projectionNames({ store }: Engine): Promise<string[]> {
  return (await readDocument<ProjectionDirectory>(store, DIRECTORY))?.names ?? [];
}

export async function setListed({ store }: Engine, name: string, listed: boolean): Promise<void> {
  await updateDocument<ProjectionDirectory>(store, DIRECTORY, ({ names } = { names: [] }) => {
    if (names.includes(name) === listed) return undefined;
    return { names: listed ? [...names, name].sort() : names.filter((other) => other !== name) };
  });
}

export async function findRecord(engine: Engine, name: string): Promise<ProjectionRecord> {
  const listed = (await projectionNames(engine)).includes(name);
  const record = listed && (await readDocument<ProjectionRecord>(engine.store, recordKey(name)));
  if (!record) throw new RepriceError('not_found', `There is no projection "${name}"`);
  return record;
}

/** Taken from the clock, so that it still rises after the store was restored from a backup. */
export function nextGeneration(generation: number, now: number): number {
  return Math.max(generation + 1, now);
}

export function withResetDue(record: ProjectionRecord, now: number): ProjectionRecord {
  return { ...record, resetDue: true, generation: nextGeneration(record.generation, now) };
}

export function isAlive({ at }: ProjectorReport, now: number): boolean {
  return now - at < REPORT_LIFE;
}

/** The reports of those that are alive and run the current version, by id. */
export function activeProjectors(record: ProjectionRecord, now: number): Map<string, ProjectorReport> {
  return new Map(
    Object.entries(record.projectors).filter(
      ([, report]) => isAlive(report, now) && report.version === record.version,
    ),
  );
}

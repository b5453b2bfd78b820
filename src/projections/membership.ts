import type { ProjectionRecord, ProjectorReport } from '../../schemas/projection.js';
import type { Engine } from '../engine.js';
import { readDocument, updateDocument } from '../storage/documents.js';
import type { VersionedProjection } from './projection.js';
import {
  activeProjectors,
  isAlive,
  nextGeneration,
  REPORT_LIFE,
  recordKey,
  setListed,
  withResetDue,
} from './records.js';

export type Activity = Omit<ProjectorReport, 'at' | 'version'>;

const NEW_RECORD: ProjectionRecord = {
  version: '',
  generation: 0,
  resetDue: true,
  resetter: null,
  projectors: {},
};

/** One projector's part in its projection's record, which all that run the projection share. */
export class Membership {
  readonly id: string;
  /** As last read. */
  record: ProjectionRecord = NEW_RECORD;
  readonly #engine: Engine;
  readonly #projection: VersionedProjection;
  readonly #activity: () => Activity;
  #joined: boolean = false;

  constructor(engine: Engine, projection: VersionedProjection, id: string, activity: () => Activity) {
    this.id = id;
    this.#engine = engine;
    this.#projection = projection;
    this.#activity = activity;
  }

  /** While two versions run, as in a rolling upgrade, only the one that started last sends. */
  get superseded(): boolean {
    return this.record.version !== this.#projection.version;
  }

  /** Whether this projector may take work that `holder` has. */
  mayTakeFrom(holder: string | null): boolean {
    if (this.superseded) return false;
    return holder === null || holder === this.id || !activeProjectors(this.record, this.#now).has(holder);
  }

  async refresh(): Promise<void> {
    const record = await readDocument<ProjectionRecord>(this.#engine.store, recordKey(this.#projection.name));
    if (record && this.#joined) this.record = record;
    else await this.#join();
  }

  /** Writes only if there is news, or the last report is getting old. */
  async report(): Promise<void> {
    await this.refresh();
    await this.#update((record) => {
      const last = record.projectors[this.id];
      const recent = last && this.#now - last.at < REPORT_LIFE / 4;
      if (recent && JSON.stringify(last) === JSON.stringify({ ...last, ...this.#activity() }))
        return undefined;
      return this.#withReport(record);
    });
  }

  /** Does nothing if another projector is at it. */
  async reset(): Promise<void> {
    await this.#update((record) => {
      this.record = record;
      const free = record.resetDue && record.resetter !== this.id && this.mayTakeFrom(record.resetter);
      return free ? { ...record, resetter: this.id } : undefined;
    });
    const { resetDue, resetter, generation } = this.record;
    if (!resetDue || resetter !== this.id || this.superseded) return;
    try {
      await this.#projection.reset?.();
    } catch (error) {
      // Another projector may have taken over and be sending, and part of that may just have been wiped.
      await this.#update((record) => (record.resetDue ? undefined : withResetDue(record, this.#now)));
      throw error;
    }
    // A new generation voids all that was sent before this moment, by whomever.
    await this.#update((record) => ({
      ...record,
      generation: nextGeneration(record.generation, this.#now),
      resetDue: record.resetDue && record.generation !== generation,
      resetter: null,
    }));
  }

  async leave(): Promise<void> {
    await this.#update(({ projectors: { [this.id]: _own, ...projectors }, ...record }) => ({
      ...record,
      projectors,
    }));
  }

  get #now(): number {
    return this.#engine.clock.now();
  }

  async #join(): Promise<void> {
    const { name, version } = this.#projection;
    await setListed(this.#engine, name, true);
    const joined = await updateDocument<ProjectionRecord>(
      this.#engine.store,
      recordKey(name),
      (record = NEW_RECORD) =>
        this.#withReport(
          record.version === version ? record : withResetDue({ ...record, version }, this.#now),
        ),
    );
    this.record = joined ?? this.record;
    this.#joined = true;
  }

  #withReport(record: ProjectionRecord): ProjectionRecord {
    const alive = Object.entries(record.projectors).filter(([, report]) => isAlive(report, this.#now));
    const own = { at: this.#now, version: this.#projection.version, ...this.#activity() };
    return { ...record, projectors: { ...Object.fromEntries(alive), [this.id]: own } };
  }

  async #update(change: (record: ProjectionRecord) => ProjectionRecord | undefined): Promise<void> {
    const key = recordKey(this.#projection.name);
    const updated = await updateDocument<ProjectionRecord>(
      this.#engine.store,
      key,
      (record) => record && change(record),
    );
    this.record = updated ?? this.record;
  }
}

import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Client } from '../cli/client.js';
import { type Catalogue, catalogueCsv } from '../cli/demo/catalogue.js';
import { settingsOf } from '../cli/demo/catalogue-settings.js';
import { print } from '../cli/output.js';
import type { SettingInput } from '../schemas/setting.js';
import { LISTENING, startDaemon } from './command.js';
import { type Figures, Installation, type Servers } from './installation.js';
import { describeResult, type Result } from './results.js';

/** Rows that share a set-up, which is made only if one of them is chosen. */
export interface Group {
  name: string;
  rows: string[];
  run(bench: Bench): Promise<void>;
}

export interface BenchOptions {
  prices: number;
  /** Overrides the size that each slow peer is held to. */
  peerPrices?: number;
  folder: string;
  chosen: Set<string>;
}

export type Embedded = Installation<Servers & { data: string }>;

export async function startEmbedded(data: string, flags: string[] = []): Promise<Embedded['servers']> {
  const { pid, announcement, stop } = await startDaemon(
    ['serve', '--port', '0', '--data', data, ...flags],
    LISTENING,
  );
  return { client: new Client(announcement), processes: { reprice: pid }, data, stop };
}

/** Starts the server again on the same data, with nothing of the earlier rows in its memory. */
export async function restart(installation: Embedded, flags: string[] = []): Promise<void> {
  await installation.servers.stop();
  installation.servers = await startEmbedded(installation.servers.data, flags);
}

/** One run of the benchmark: its size, its scratch folder and what it has measured so far. */
export class Bench {
  readonly options: BenchOptions;
  readonly results: Result[] = [];
  readonly failures: { name: string; error: string }[] = [];
  #files = 0;

  constructor(options: BenchOptions) {
    this.options = options;
  }

  /** A row's stated size, or the size of the run where that is smaller. */
  upTo(size: number): number {
    return Math.min(size, this.options.prices);
  }

  peerSize(limit: number): number {
    return this.upTo(this.options.peerPrices ?? limit);
  }

  wants(...rows: string[]): boolean {
    return rows.some((row) => this.options.chosen.has(row));
  }

  record(name: string, work: string, figures: Figures): void {
    const result = { name, work, ...figures };
    this.results.push(result);
    print(...describeResult(result));
  }

  /** A failure fails the run, but only at its end: the other rows may have taken minutes to set up. */
  async attempt(name: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.failures.push({ name, error: String(error) });
      console.error(`${name} FAILED:`, error);
    }
  }

  /** Measures and records a row, if it was chosen. */
  async row(name: string, work: string, run: () => Promise<Figures>): Promise<void> {
    if (this.wants(name)) await this.attempt(name, async () => this.record(name, work, await run()));
  }

  newPath(name: string): string {
    return join(this.options.folder, `${this.#files++}-${name}`);
  }

  /** Input is written, and flushed, before it is timed, so that making it competes with nothing. */
  async withFile<Value>(
    name: string,
    chunks: Iterable<string>,
    work: (file: string) => Promise<Value>,
  ): Promise<Value> {
    const file = this.newPath(name);
    try {
      await pipeline(chunks, createWriteStream(file, { flush: true, highWaterMark: 1 << 22 }));
      return await work(file);
    } finally {
      await rm(file, { force: true });
    }
  }

  load(
    installation: Installation,
    settings: SettingInput[] = settingsOf(installation.catalogue),
  ): Promise<Figures> {
    return this.withFile('prices.csv', catalogueCsv(installation.catalogue), (file) =>
      installation.load(settings, file),
    );
  }

  /** Imports the catalogue into a new `reprice serve`, runs `work`, and removes it all. */
  async withEmbedded(
    catalogue: Catalogue,
    work: (installation: Embedded, imported: Figures) => Promise<void>,
    settings?: SettingInput[],
  ): Promise<void> {
    const data = await mkdtemp(this.newPath('data'));
    const installation = new Installation(await startEmbedded(data), catalogue);
    try {
      await work(installation, await this.load(installation, settings));
    } finally {
      await installation.servers.stop();
      await rm(data, { recursive: true, force: true });
    }
  }
}

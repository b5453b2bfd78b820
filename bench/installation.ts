import { deepStrictEqual } from 'node:assert';
import { type Client, path, type Query } from '../cli/client.js';
import { type Catalogue, priceAt, sizeOf } from '../cli/demo/catalogue.js';
import { FIRST_RATE, mainRate } from '../cli/demo/catalogue-settings.js';
import { describeJob } from '../cli/follow-job.js';
import { formatCount } from '../cli/output.js';
import type { ImportResult } from '../schemas/changes.js';
import type { Job } from '../schemas/job.js';
import type { Price } from '../schemas/price.js';
import type { Setting, SettingInput } from '../schemas/setting.js';
import { reprice } from './command.js';
import { Expected } from './expected.js';
import type { Result } from './results.js';
import { diskBytesOf, measure, type Processes, type Usage } from './usage.js';

/** 7% above the first rate, which is within the guard's limit both ways. */
export const SECOND_RATE = '0.9171';

/** Running processes of Reprice, on either back end. */
export interface Servers {
  client: Client;
  processes: Processes;
  /** The data directory, on the embedded back end. */
  data?: string;
  stop(): Promise<void>;
}

export type Figures = Omit<Result, 'name' | 'work'>;

/** Runs `work` on each item, so many at a time. */
export async function inParallel<Item>(
  lanes: number,
  items: Iterable<Item>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items[Symbol.iterator]();
  const lane = async (): Promise<void> => {
    for (let next = queue.next(); !next.done; next = queue.next()) await work(next.value);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}

/** A generated catalogue in a running Reprice, driven only through REST and the command. */
export class Installation<Kind extends Servers = Servers> {
  readonly catalogue: Catalogue;
  readonly expected: Expected;
  servers: Kind;
  #rateId = 0;
  #rate = FIRST_RATE;

  constructor(servers: Kind, catalogue: Catalogue) {
    this.servers = servers;
    this.catalogue = catalogue;
    this.expected = new Expected(catalogue);
  }

  get client(): Client {
    return this.servers.client;
  }

  /** Times the command against this server. The peak memory is that of both together. */
  async timeCommand<Reply>(...args: string[]): Promise<{ reply: Reply; usage: Usage }> {
    const { value, usage } = await this.measure(() => reprice<Reply>([...args, '--url', this.client.url]));
    return {
      reply: value.reply,
      usage: { ...usage, peakBytes: usage.peakBytes && usage.peakBytes + value.peakBytes },
    };
  }

  measure<Value>(work: () => Promise<Value>): Promise<{ value: Value; usage: Usage }> {
    return measure(this.servers.processes, work);
  }

  /** The first setting must be the main rate. */
  async load(settings: SettingInput[], file: string): Promise<Figures> {
    const { ids, job } = await this.addSettings(settings);
    this.#rateId = ids[0];
    await this.completion(job);
    const { reply, usage } = await this.timeCommand<ImportResult>('import', file);
    deepStrictEqual([reply.accepted, reply.rejected], [sizeOf(this.catalogue), 0]);
    return {
      ...usage,
      count: reply.accepted,
      stages: reply.stages,
      diskBytes: await this.diskBytes(),
      checked: await this.check(),
    };
  }

  async addSettings(settings: SettingInput[], query?: Query): Promise<{ ids: number[]; job: Job }> {
    const reply = await this.client.post<{ settings: Setting[]; job: Job }>(
      '/v1/price-settings/batch',
      settings,
      query,
    );
    const ids = reply.settings.map(({ id }) => id);
    for (const [place, id] of ids.entries()) this.expected.putSetting(id, settings[place]);
    return { ids, job: reply.job };
  }

  async addSetting(setting: SettingInput): Promise<{ id: number; job: Job }> {
    const reply = await this.client.post<{ setting: Setting; job: Job }>('/v1/price-settings', setting);
    this.expected.putSetting(reply.setting.id, setting);
    return { id: reply.setting.id, job: reply.job };
  }

  async editSetting(id: number, setting: SettingInput): Promise<Job> {
    const { job } = await this.client.put<{ job: Job }>(path`/v1/price-settings/${id}`, setting);
    this.expected.putSetting(id, setting);
    return job;
  }

  /** Starts the job that moves the whole catalogue: by default, to the other of the two rates. */
  changeRate(rate: string = this.#rate === FIRST_RATE ? SECOND_RATE : FIRST_RATE): Promise<Job> {
    this.#rate = rate;
    return this.editSetting(this.#rateId, mainRate(rate));
  }

  async completion(started: Job): Promise<Job> {
    let job = started;
    while (job.status === 'pending' || job.status === 'running') {
      job = await this.client.get<Job>(path`/v1/jobs/${job.id}`, { wait: 30 });
    }
    if (job.status !== 'completed') throw new Error(describeJob(job).join('\n'));
    return job;
  }

  /** Times a job from its REST call until it has completed, then checks a sample and the prices in `affected`. */
  async timeJob(start: () => Promise<Job>, affected: number[] = []): Promise<Figures> {
    const { value: job, usage } = await this.measure(async () => this.completion(await start()));
    const { total, changed } = job.prices;
    if (changed === 0) throw new Error(`Job ${job.id} moved no price, so it measured nothing`);
    return {
      ...usage,
      count: total,
      stages: job.stages,
      diskBytes: await this.diskBytes(),
      checked: await this.check(affected),
      notes: [
        `${formatCount(changed)} of ${formatCount(total)} prices moved (${((100 * changed) / total).toFixed(1)}%)`,
      ],
    };
  }

  async timeRateJob(): Promise<Figures> {
    const figures = await this.timeJob(() => this.changeRate());
    deepStrictEqual(figures.count, sizeOf(this.catalogue), 'The job did not cover the whole catalogue');
    return figures;
  }

  pathOf(index: number): string {
    const { channel, sku } = priceAt(this.catalogue, index);
    return path`/v1/prices/${channel}/${sku}`;
  }

  /** Compares a random sample, and the given prices, with the exact calculation. Returns how many. */
  async check(affected: number[] = []): Promise<number> {
    const indexes = new Set([...this.expected.sample(), ...affected]);
    await inParallel(8, indexes, async (index) => {
      this.expected.check(index, await this.client.get<Price>(this.pathOf(index)));
    });
    return indexes.size;
  }

  async diskBytes(): Promise<number | undefined> {
    return this.servers.data === undefined ? undefined : diskBytesOf(this.servers.data);
  }
}

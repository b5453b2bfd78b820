import type { Job } from '../../schemas/job.js';
import type { Scope } from '../../schemas/scope.js';
import type { Setting } from '../../schemas/setting.js';
import { randomScope, randomSetting } from './catalogue.js';
import { type Client, call, type Request } from './client.js';
import type { History, Key } from './history.js';
import type { Random } from './random.js';

const SETTING = '/v1/price-settings/:id';
/** In a larger rulebook most new settings would lose to others, and move nothing. */
const MOST_SETTINGS = 10;

/** Changes settings and steers jobs, and records each call. */
export class RulebookTraffic {
  readonly #jobs: Job[] = [];
  #serial = 0;

  constructor(
    private readonly client: Client,
    private readonly history: History,
    private readonly random: Random,
    private readonly keys: readonly Key[],
  ) {}

  async add(scope?: Scope): Promise<void> {
    await this.#add(scope);
  }

  /** The removal leaves unchanged the blocks that the first job has not reached. */
  async addAndRemove(): Promise<void> {
    const id = await this.#add();
    await this.client.sleep(this.random.spread(5, 300));
    if (id !== undefined) await this.#change({ method: 'DELETE', route: SETTING, params: { id } });
  }

  async editOrRemove(): Promise<void> {
    const { body } = await call(this.client, { method: 'GET', route: '/v1/price-settings' });
    const settings: Setting[] = body?.items ?? [];
    const ids = settings.filter(({ campaign }) => campaign === undefined).map(({ id }) => id);
    if (ids.length === 0) return;
    if (ids.length <= MOST_SETTINGS && this.random.chance(0.5)) {
      const label = this.#label();
      const params = { id: this.random.pick(ids) };
      await this.#change({ method: 'PUT', route: SETTING, params, body: this.#setting(label) }, label);
      return;
    }
    for (const id of new Set([this.random.pick(ids), ...ids.slice(0, -MOST_SETTINGS)])) {
      await this.#change({ method: 'DELETE', route: SETTING, params: { id } });
    }
  }

  async replaceSet(): Promise<void> {
    const label = this.#label();
    const body = [this.#setting(label), this.#setting(label)];
    const params = { name: 'morning' };
    await this.#change({ method: 'PUT', route: '/v1/price-setting-sets/:name', params, body }, label);
  }

  async recalculate(scope: Scope = randomScope(this.random, this.keys)): Promise<Job | undefined> {
    return (await this.#change({ method: 'POST', route: '/v1/recalculations', body: { scope } }))?.job;
  }

  async revert(): Promise<void> {
    const job = this.#recentJob();
    if (job) await this.#change({ method: 'POST', route: '/v1/jobs/:id/revert', params: { id: job.id } });
  }

  /** Often of a job so new that it is planned meanwhile. */
  async pauseAndResume(): Promise<void> {
    if (this.random.chance(0.5)) await this.recalculate();
    const job = this.#recentJob();
    if (!job) return;
    await this.steer(job.id, 'pause');
    await this.client.sleep(this.random.spread(1, 500));
    await this.steer(job.id, 'resume');
  }

  async retry(): Promise<void> {
    const job = this.#recentJob();
    if (job) await this.steer(job.id, 'retry');
  }

  async readJob(): Promise<void> {
    const job = this.#recentJob();
    if (!job) return;
    const { history } = this;
    const startedAt = history.tick();
    const request: Request = { method: 'GET', route: '/v1/jobs/:id', params: { id: job.id } };
    const { outcome, body } = await call(this.client, request);
    if (outcome === 'acknowledged') history.jobReads.push({ startedAt, endedAt: history.tick(), job: body });
  }

  async steer(id: string, action: 'pause' | 'resume' | 'retry'): Promise<void> {
    await call(this.client, { method: 'POST', route: `/v1/jobs/:id/${action}`, params: { id } });
  }

  #recentJob(): Job | undefined {
    return this.#jobs.at(-this.random.between(1, 2));
  }

  async #add(scope?: Scope): Promise<number | undefined> {
    const label = this.#label();
    const request: Request = {
      method: 'POST',
      route: '/v1/price-settings',
      body: this.#setting(label, scope),
    };
    return (await this.#change(request, label))?.setting.id;
  }

  #label(): string {
    return `change ${++this.#serial}`;
  }

  #setting(label: string, scope = randomScope(this.random, this.keys)): object {
    return randomSetting(this.random, scope, label);
  }

  async #change(request: Request, label?: string): Promise<any> {
    const { history } = this;
    const idempotencyKey = request.method === 'POST' && this.random.chance(0.5) ? this.#label() : undefined;
    const startedAt = history.tick();
    const { outcome, body } = await call(
      this.client,
      { ...request, query: { confirm: true }, idempotencyKey },
      idempotencyKey ? 4 : 1,
    );
    const reply = outcome === 'acknowledged' ? body : undefined;
    history.rulebookCalls.push({ outcome, label, job: reply?.job, startedAt, endedAt: history.tick() });
    if (reply?.job) this.#jobs.push(reply.job);
    return reply;
  }
}

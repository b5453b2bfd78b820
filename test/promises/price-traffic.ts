import { vBucketOf } from '../../src/catalog/vbucket.js';
import { type Attributes, FEED, randomAttributes } from './catalogue.js';
import { type Client, call } from './client.js';
import { type ChangeCall, type History, type Key, nameOf, type Row } from './history.js';
import type { Random } from './random.js';

/** Changes and reads prices, and records each call. */
export class PriceTraffic {
  readonly #attributes = new Map<string, Attributes>();
  #serial = 0;

  constructor(
    private readonly client: Client,
    private readonly history: History,
    private readonly random: Random,
    private readonly keys: readonly Key[],
  ) {}

  /** Sets these prices. */
  import(keys: readonly Key[]): Promise<void> {
    return this.#request({ rows: keys.map((key) => this.#row(key)), badRows: [] });
  }

  /** Names prices with long SKUs again and again, until the request is too large to travel in one message. */
  importAtLength(keys: readonly Key[]): Promise<void> {
    return this.import(Array.from({ length: 1500 }, () => this.random.pick(keys)));
  }

  change(): Promise<void> {
    return this.#request(this.#someRows(this.keys));
  }

  /** A full sync of a channel without versions, which leaves some of its prices out. */
  sync(channel: string): Promise<void> {
    const own = this.keys.filter((key) => key.channel === channel);
    return this.#request(
      { rows: this.random.some(own, 0.7).map((key) => this.#row(key)), badRows: [] },
      channel,
    );
  }

  /** Over the topic, from a sender that may send a message again much later. */
  async feed(): Promise<void> {
    const { client, history, random } = this;
    const keys = this.keys.filter(({ channel }) => channel === FEED);
    if (!client.publish || keys.length === 0) return;
    const content = this.#someRows(keys);
    const publish = async (value: string) => client.publish?.(`${random.between(0, 3)}`, value);
    if (random.chance(0.1)) await publish('{"cut off').catch(() => undefined);
    const startedAt = history.tick();
    const outcome = await publish(JSON.stringify(content.rows)).then(
      () => 'acknowledged' as const,
      () => 'unknown' as const,
    );
    history.changes.push({ ...content, route: 'topic', outcome, startedAt, endedAt: history.tick() });
    if (!random.chance(0.2)) return;
    await client.sleep(random.spread(10, 2000));
    await publish(JSON.stringify(content.rows)).catch(() => undefined);
  }

  async read(key: Key = this.random.pick(this.keys)): Promise<void> {
    const { history } = this;
    const startedAt = history.tick();
    const route = '/v1/prices/:channel/:sku';
    const { status, body } = await call(this.client, { method: 'GET', route, params: { ...key } });
    if (status !== 200 && status !== 404) return;
    history.reads.push({
      ...key,
      startedAt,
      endedAt: history.tick(),
      price: status === 200 ? body : undefined,
    });
  }

  /** Its segments come and go under the reader, who must never take that for damage. */
  async readHistory(key: Key = this.random.pick(this.keys)): Promise<void> {
    const params = { ...key };
    await call(this.client, { method: 'GET', route: '/v1/prices/:channel/:sku/history', params });
  }

  async #request(content: Pick<ChangeCall, 'rows' | 'badRows'>, replaces?: string): Promise<void> {
    const { history, random } = this;
    const idempotencyKey = random.chance(0.4) ? `prices ${++this.#serial}` : undefined;
    const query = { confirm: true, ...(replaces !== undefined && { replace: true, channel: replaces }) };
    const record: ChangeCall = {
      ...content,
      route: 'request',
      replaces,
      outcome: 'unknown',
      startedAt: history.tick(),
      endedAt: Number.POSITIVE_INFINITY,
    };
    history.changes.push(record);
    const { outcome, body } = await call(
      this.client,
      { method: 'POST', route: '/v1/prices', query, body: content.rows, idempotencyKey },
      idempotencyKey ? 4 : 1,
    );
    const namedRows = body?.errors?.map(({ row }: { row: number }) => row);
    Object.assign(record, { outcome, namedRows, endedAt: history.tick() });
  }

  #someRows(keys: readonly Key[]): Pick<ChangeCall, 'rows' | 'badRows'> {
    const { random } = this;
    const badRows: number[] = [];
    const rows = Array.from({ length: random.spread(1, 6) }, (_, i) => {
      const key = random.pick(keys);
      if (!random.chance(0.1)) return this.#row(key, random.chance(0.15));
      badRows.push(i + 1);
      return this.#badRow(key);
    });
    return { rows, badRows };
  }

  #row(key: Key, deleted = false): Row {
    const serial = ++this.#serial;
    const version = key.channel === FEED ? serial : undefined;
    if (deleted) return { ...key, deleted, version };
    const last = this.#attributes.get(nameOf(key));
    const attributes = last && this.random.chance(0.3) ? last : randomAttributes(this.random);
    this.#attributes.set(nameOf(key), attributes);
    const cost = this.random.chance(0.3) ? `${this.random.between(5, 15)}.25` : null;
    const basePrice = (10 + serial * 0.07).toFixed(2);
    return { ...key, basePrice, baseCurrency: 'EUR', cost, ...attributes, version };
  }

  /** One that is refused on sight, or one that only its block can refuse: a new price with no currency. */
  #badRow(neighbour: Key): Row {
    const sku = skuBeside(neighbour, `bad-${++this.#serial}`);
    return { channel: neighbour.channel, sku, basePrice: this.random.pick(['twelve', '12.00', '12.00']) };
  }
}

function skuBeside({ channel, sku }: Key, stem: string): string {
  const vBucket = vBucketOf(channel, sku);
  for (let i = 0; ; i++) if (vBucketOf(channel, `${stem}-${i}`) === vBucket) return `${stem}-${i}`;
}

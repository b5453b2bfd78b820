import t from 'tap';
import type { Job } from '../../schemas/job.js';
import type { Price } from '../../schemas/price.js';
import type { Revision } from '../../schemas/revision.js';
import { check } from './check.js';
import { type CampaignCall, type ChangeCall, History, type Row } from './history.js';

const KEY = { channel: 'web', sku: 'A' };
const REMOVAL = { ...KEY, deleted: true };

const row = (basePrice: number, version?: number): Row => ({
  ...KEY,
  basePrice: basePrice.toFixed(2),
  baseCurrency: 'EUR',
  version,
});

/** Revision 1 doubles every price. */
const REVISION: Revision = {
  number: 1,
  at: 0,
  author: 'test',
  summary: '',
  pricingVersion: 1,
  job: { id: 'job', type: 'PriceSetting', externalId: 1 },
  put: [{ id: 1, type: 'markup', scope: {}, percent: '100', name: 'double' }],
  replaced: [],
};

function price(basePrice: number, fields: Partial<Price> = {}): Price {
  const amount = (basePrice * (fields.revision === 0 ? 1 : 2)).toFixed(2);
  const result = { status: 'priced', price: amount, regularPrice: amount, currency: 'EUR', revision: 1 };
  return { ...row(basePrice), ...result, ...fields } as Price;
}

function job(fields: Partial<Job> = {}): Job {
  const tasks = { total: 2, done: 2, failed: 0 };
  return {
    id: 'job',
    revision: 1,
    status: 'completed',
    tasks,
    taskStatuses: { a: true, b: true },
    ...fields,
  } as Job;
}

/** Writes a history call by call, each ending before the next begins. */
class Story {
  readonly history = new History();

  constructor() {
    this.history.ending = { revisions: [REVISION], jobs: [job()], rejectedSkus: [] };
  }

  span() {
    return { startedAt: this.history.tick(), endedAt: this.history.tick() };
  }

  write(rows: Row | Row[], fields: Partial<ChangeCall> = {}) {
    const call = {
      route: 'request',
      outcome: 'acknowledged',
      badRows: [],
      ...this.span(),
      ...fields,
    } as const;
    this.history.changes.push({ ...call, badRows: [...call.badRows], rows: [rows].flat() });
    return this;
  }

  read(found?: Price) {
    this.history.reads.push({ ...KEY, ...this.span(), price: found });
    return this;
  }

  settle(found?: Price, indexed = found ? 1 : 0) {
    const counts = [{ scope: {}, prices: indexed }];
    this.history.settlements.push({ ...this.span(), revision: 1, prices: found ? [found] : [], counts });
    return this;
  }

  changeRulebook(outcome: ChangeCall['outcome'], label: string, jobId?: string) {
    const told = jobId === undefined ? undefined : { id: jobId, revision: 1 };
    this.history.rulebookCalls.push({ ...this.span(), outcome, label, job: told });
    return this;
  }

  readJob(done: number, failed = 0, message?: string) {
    this.history.jobReads.push({ ...this.span(), job: job({ tasks: { total: 2, done, failed }, message }) });
    return this;
  }

  copy(...prices: Price[]) {
    this.history.settlements[0].copy = prices;
    return this;
  }

  campaign(label: string, fields: Partial<CampaignCall> = {}) {
    this.history.campaigns.push({ outcome: 'acknowledged', label, startsAt: 0, ...fields });
    return this;
  }

  damage() {
    this.history.damaged = { channel: 'web', vBucket: 7 };
    return this;
  }

  end(fields: Partial<History['ending']>) {
    Object.assign(this.history.ending, fields);
    return this;
  }
}

const UNKNOWN = { outcome: 'unknown' } as const;
const TOPIC = { route: 'topic' } as const;
const BAD = { ...KEY, sku: 'bad' };
const DAMAGE = 'The block of channel "web" in vBucket 7 is damaged';

const KEPT: Record<string, (story: Story) => Story> = {
  'a price that is written, read and removed': (s) =>
    s.read().write(row(1)).read(price(1)).write(REMOVAL).settle(),
  'an old revision while its job runs': (s) =>
    s
      .write(row(1))
      .read(price(1, { revision: 0 }))
      .settle(price(1)),
  'an unknown write that never lands': (s) => s.write(row(1)).write(row(2), UNKNOWN).settle(price(1)),
  'an unknown write that lands after a later one': (s) =>
    s.write(row(1), UNKNOWN).write(row(2)).read(price(2)).settle(price(1)),
  'either order of two writes at once': (s) =>
    s.write(row(1), { endedAt: 4.5 }).write(row(2)).settle(price(1)),
  'a message that is not applied yet': (s) =>
    s
      .write(row(1, 1), TOPIC)
      .read()
      .settle(price(1, { version: 1 })),
  'a lower version that is ignored': (s) =>
    s
      .write(row(2, 2))
      .write(row(1, 1))
      .settle(price(2, { version: 2 })),
  'a projection with an older stamp': (s) =>
    s
      .write(row(1))
      .settle(price(1))
      .copy({ ...price(1), revision: 0 }),
  'a campaign in force, and one that was missed': (s) =>
    s.campaign('double').campaign('other', { endsAt: 1 }),
  'a bad row that is named': (s) =>
    s
      .write([BAD, row(1)], { badRows: [1], namedRows: [1] })
      .settle(price(1))
      .end({ rejectedSkus: ['bad'] }),
  'a damaged block that fails its task': (s) => s.damage().readJob(1, 1, DAMAGE).readJob(2),
  'changes of the rulebook as they were told': (s) =>
    s.changeRulebook('acknowledged', 'double', 'job').changeRulebook('unknown', 'other'),
};

const BROKEN: Record<string, [promise: number, (story: Story) => Story]> = {
  'a settled price of an old revision': [1, (s) => s.write(row(1)).settle(price(1, { revision: 0 }))],
  'an index that lacks a settled price': [1, (s) => s.write(row(1)).settle(price(1), 0)],
  'a campaign that starts early': [1, (s) => s.campaign('double', { startsAt: 1 })],
  'a campaign that never ends': [1, (s) => s.campaign('double', { endsAt: 1 })],
  'a lost campaign': [2, (s) => s.campaign('other')],
  'a projection that lacks a price': [2, (s) => s.write(row(1)).settle(price(1)).copy()],
  'a projection that keeps a removed price': [2, (s) => s.settle().copy(price(1))],
  'a refused campaign that starts': [3, (s) => s.campaign('double', { outcome: 'refused' })],
  'a lost price': [2, (s) => s.write(row(1)).settle()],
  'a lost change': [2, (s) => s.write(row(1)).write(row(2)).read(price(1))],
  'a lost removal': [2, (s) => s.write(row(1)).write(REMOVAL).settle(price(1))],
  'a lost message': [2, (s) => s.write(row(1, 1), TOPIC).settle()],
  'a price that a full sync left': [
    2,
    (s) => s.write(row(1)).write([], { replaces: 'web' }).settle(price(1)),
  ],
  'a lower version that wins': [
    2,
    (s) =>
      s
        .write(row(2, 2))
        .write(row(1, 1))
        .read(price(1, { version: 1 })),
  ],
  'a lost setting': [2, (s) => s.changeRulebook('acknowledged', 'other')],
  'a revision that was overwritten': [2, (s) => s.changeRulebook('acknowledged', 'double', 'another job')],
  'inputs that come back': [
    3,
    (s) => s.write(row(1), UNKNOWN).write(row(2), UNKNOWN).read(price(1)).read(price(2)).read(price(1)),
  ],
  'a revision that comes back': [
    3,
    (s) =>
      s
        .write(row(1))
        .read(price(1))
        .read(price(1, { revision: 0 })),
  ],
  'half a price': [3, (s) => s.write(row(1)).read(price(1, { regularPrice: '1.00' }))],
  'inputs of two rows': [3, (s) => s.write(row(1)).read(price(1, { brand: 'Acme' }))],
  'a revision that is not stored': [3, (s) => s.write(row(1)).read(price(1, { revision: 2 }))],
  'a refused row that is applied': [3, (s) => s.write(row(1), { outcome: 'refused' }).read(price(1))],
  'a refused setting that is applied': [3, (s) => s.changeRulebook('refused', 'double')],
  'a run that never settles': [4, (s) => s.end({ unsettled: 'a job is running' })],
  'a job that is missing': [4, (s) => s.end({ jobs: [] })],
  'a task counted in place of another': [
    4,
    (s) => s.end({ jobs: [job({ taskStatuses: { a: true, b: false } })] }),
  ],
  'a task counted twice': [4, (s) => s.readJob(3)],
  'a task that is no longer done': [4, (s) => s.readJob(2).readJob(1)],
  'a bad row that is not named': [5, (s) => s.write(BAD, { badRows: [1] }).end({ rejectedSkus: ['bad'] })],
  'a good row that is named': [5, (s) => s.write(row(1), { namedRows: [1] })],
  'a bad message that is not listed': [5, (s) => s.write(BAD, { ...TOPIC, badRows: [1] })],
  'a task that fails with no damage': [5, (s) => s.readJob(1, 1, DAMAGE)],
  'damage that is not named': [5, (s) => s.damage().readJob(1, 1, 'Something failed')],
  'damage that fails two tasks': [5, (s) => s.damage().readJob(0, 2, DAMAGE)],
};

for (const [name, tell] of Object.entries(KEPT)) {
  t.test(`allows ${name}`, async (t) => t.same(check(tell(new Story()).history), []));
}

for (const [name, [promise, tell]] of Object.entries(BROKEN)) {
  t.test(`finds ${name}`, async (t) => {
    t.same([...new Set(check(tell(new Story()).history).map((found) => found.promise))], [promise]);
  });
}

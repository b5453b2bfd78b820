import type { Logger } from 'pino';
import { createEngine, type Engine, type EngineOptions } from '../../src/engine.js';
import { isOutage, messageOf } from '../../src/errors.js';
import { ROLES, type Role } from '../../workers/start.js';
import type { Client, Reply, Request } from '../promises/client.js';
import { Random } from '../promises/random.js';
import { serve } from './api.js';
import { connect } from './ports/index.js';
import { DIRECT, Process } from './process.js';
import type { World } from './world.js';

/** Loaded ahead, since an import takes real time. */
const ROLE_MODULES = new Map<string, Role>();
for (const role of ROLES) ROLE_MODULES.set(role, await import(`../../workers/roles/${role}.js`));

const CLIENT_TIMEOUT = 20_000;

interface Api {
  process: Process;
  handle(request: Request): Promise<Reply>;
}

/** API and worker processes that are started again when they die, as an orchestrator would. */
export class Installation implements Client {
  /** What was logged as an error, or thrown, that was no outage. */
  readonly errors: string[] = [];
  readonly observer: Engine;
  readonly #options: Partial<EngineOptions>;
  readonly #apis: Api[] = [];
  #started = 0;

  constructor(private readonly world: World) {
    const { random } = world;
    this.#options = {
      pageSize: random.pick([1, 3, 100_000]),
      window: random.pick([1, 2_000_000]),
      attempts: 2,
      retryDelay: 200,
      stallTime: 1000,
    };
    world.broker.onFailure = (err) => this.#report('a handler', { err });
    this.observer = createEngine({
      backend: connect(world, DIRECT),
      clock: new Process(world, 'observer').clock,
      log: this.#logOf('observer'),
    });
  }

  start(): void {
    const { random } = this.world;
    for (const i of [0, 1]) {
      this.keepRunning(`api-${i}`, (engine, process) => {
        this.#apis[i] = { process, handle: serve(engine) };
      });
    }
    const workers = Array.from({ length: random.between(2, 4) }, (): Role[] => []);
    for (const [name, role] of ROLE_MODULES) {
      // A lone consumer is never overtaken, so most roles run twice.
      const first = random.between(0, workers.length - 1);
      const copies = random.chance(name === 'task-worker' || name === 'change-consumer' ? 0.9 : 0.4) ? 2 : 1;
      for (let copy = 0; copy < copies; copy++) workers[(first + copy) % workers.length].push(role);
    }
    for (const [i, roles] of workers.entries()) {
      this.keepRunning(`worker-${i}`, (engine) => {
        for (const role of roles) role.start(engine).catch((err) => this.#report(`worker-${i}`, { err }));
      });
    }
  }

  keepRunning(name: string, main: (engine: Engine, process: Process) => void): void {
    const { world } = this;
    const process = new Process(world, `${name}#${++this.#started}`, world.random.between(-200, 200));
    const engine = createEngine({
      backend: connect(world, process),
      clock: process.clock,
      random: new Random(world.seed, process.name).next,
      log: this.#logOf(process.name),
      options: this.#options,
    });
    process.died.then(() =>
      world.scheduler.after(world.troubleTime(1000), () => this.keepRunning(name, main)),
    );
    main(engine, process);
  }

  send(request: Request): Promise<Reply> {
    const { process, handle } = this.world.random.pick(this.#apis);
    if (!process.alive) return Promise.resolve('unreachable');
    this.world.trace?.(`client sends ${JSON.stringify(request)} to ${process.name}`);
    return new Promise((resolve) => {
      process.after(1, () => handle(request).then(resolve));
      process.died.then(() => resolve('no reply'));
      this.world.scheduler.after(CLIENT_TIMEOUT, () => resolve('no reply'));
    });
  }

  publish(key: string, value: string): Promise<void> {
    const sender = new Process(this.world, 'sender');
    this.world.trace?.(`sender sends ${value}`);
    const sent = this.world.broker.connect(sender).publish('price-changes', [{ key, value }]);
    return Promise.race([sent, sender.died.then(() => Promise.reject(new Error('The sender died')))]);
  }

  sleep(milliseconds: number): Promise<void> {
    return this.world.scheduler.sleep(milliseconds);
  }

  #logOf(name: string): Logger {
    const ignore = (): void => undefined;
    const error = (fields: { err?: unknown }, message: string): void => this.#report(name, fields, message);
    const log: any = { debug: ignore, info: ignore, warn: ignore, error, child: () => log };
    return log;
  }

  #report(name: string, { err }: { err?: unknown }, message = 'failed'): void {
    if (isOutage(err)) return;
    this.errors.push(`${name}: ${message}: ${err instanceof Error ? err.stack : messageOf(err)}`);
  }
}

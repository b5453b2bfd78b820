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
const ROLE_MODULES: Record<string, Role> = {};
for (const role of ROLES) ROLE_MODULES[role] = await import(`../../workers/roles/${role}.js`);

/** How likely each is to run twice. A lone consumer is never overtaken. */
const COMMON_ROLES = {
  'task-worker': 0.9,
  'change-consumer': 0.9,
  'price-setting-listener': 0.5,
  sweeper: 0.3,
};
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
      this.keepRunning(`api-${i}`, async (engine, process) => {
        this.#apis[i] = { process, handle: serve(engine) };
      });
    }
    const workers = Array.from({ length: random.between(2, 4) }, (): string[] => []);
    for (const [role, twice] of Object.entries(COMMON_ROLES)) {
      const first = random.between(0, workers.length - 1);
      workers[first].push(role);
      if (random.chance(twice)) workers[(first + 1) % workers.length].push(role);
    }
    for (const [i, roles] of workers.entries()) this.startRoles(`worker-${i}`, roles);
  }

  startRoles(name: string, roles: readonly string[]): void {
    this.keepRunning(name, (engine) => Promise.all(roles.map((role) => ROLE_MODULES[role].start(engine))));
  }

  /** Runs a command again after each crash or outage, as an operator would. */
  runCommand(name: string, command: (engine: Engine) => Promise<unknown>): Promise<void> {
    return new Promise((resolve) => {
      this.keepRunning(name, async (engine) => {
        const failed = (err: unknown): boolean => {
          this.#report(name, { err });
          return isOutage(err);
        };
        while (await command(engine).then(() => false, failed)) await engine.clock.sleep(100);
        resolve();
      });
    });
  }

  keepRunning(name: string, main: (engine: Engine, process: Process) => Promise<unknown>): void {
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
    main(engine, process).catch((err) => this.#report(name, { err }));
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

  now(): number {
    return this.observer.clock.now();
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

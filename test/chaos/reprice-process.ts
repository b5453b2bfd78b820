import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Env } from '../cluster/installation.js';
import { ServerProcess } from '../support/services/server-process.js';

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const READY = /Reprice is (?:listening on http:\/\/127\.0\.0\.1:(\d+)|working as)/;

/** None of the caller's own `REPRICE_*` variables, so that a run reaches only servers that it started. */
const environment = (env: Env): Env => ({ PATH: process.env.PATH, ...env });

/** The built command, running until it is stopped. The logs of all its lives are kept in one file. */
export class RepriceProcess extends ServerProcess {
  /** Where it listens, if it does. Each start picks another. */
  port = 0;
  readonly #output: string;
  readonly #log: string;

  constructor(name: string, args: string[], env: Env, folder: string) {
    const output = join(folder, `${name}.out`);
    super({
      name,
      command: process.execPath,
      args: [COMMAND, ...args],
      options: { env: environment(env), cwd: folder },
      logFile: output,
      isReady: async () => {
        const ready = READY.exec(readFileSync(output, 'utf8'));
        if (!ready?.[1]) return ready !== null;
        this.port = Number(ready[1]);
        return true;
      },
    });
    this.#output = output;
    this.#log = join(folder, `${name}.log`);
  }

  override async stop(signal?: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    // Another program may take the port once it is free.
    this.port = 0;
    await super.stop(signal);
    if (!existsSync(this.#output)) return;
    appendFileSync(this.#log, readFileSync(this.#output));
    rmSync(this.#output);
  }
}

/** Runs a command that ends by itself. Rejects if it fails. */
export async function runReprice(args: string[], env: Env): Promise<void> {
  await promisify(execFile)(process.execPath, [COMMAND, ...args], { env: environment(env) });
}

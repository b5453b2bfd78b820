import { RepriceError } from '../../errors.js';

/** The longest that a call waits for Couchbase or Kafka, whose clients can otherwise wait for minutes. */
export const DEADLINE_SECONDS: number = 10;

export function unavailable(server: string, reason: string): RepriceError {
  return new RepriceError('unavailable', `${server} is unavailable: ${reason}`);
}

/** The work itself goes on, which the ports allow: a write that was `unavailable` may still be applied. */
export function withinDeadline<Result>(server: string, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const expire = (): void => reject(unavailable(server, `no answer within ${DEADLINE_SECONDS} s`));
    const timer = setTimeout(expire, DEADLINE_SECONDS * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export interface Connector<Client> {
  server: string;
  connect(): Promise<Client>;
  disconnect(client: Client): Promise<void>;
}

/** Connects at first use and again after a failure, so that a process can start while a server is down. */
export class Connection<Client> {
  private attempt: Promise<Client> | undefined;
  private client: Client | undefined;
  private closed = false;

  constructor(private readonly connector: Connector<Client>) {}

  async get(): Promise<Client> {
    if (this.closed) throw unavailable(this.connector.server, 'this process is stopping');
    if (this.client) return this.client;
    this.attempt ??= this.connect();
    return withinDeadline(this.connector.server, this.attempt);
  }

  /** For a client that may not recover by itself. Calls that are still using it fail. */
  discard(client: Client): void {
    if (this.client !== client) return;
    this.client = undefined;
    this.connector.disconnect(client).catch(() => undefined);
  }

  async close(): Promise<void> {
    this.closed = true;
    const disconnect = async (): Promise<void> => {
      const client = this.client ?? (await this.attempt);
      this.client = undefined;
      if (client) await this.connector.disconnect(client);
    };
    // A server that is down cannot be told, and has nothing to lose by that.
    await withinDeadline(this.connector.server, disconnect()).catch(() => undefined);
  }

  private async connect(): Promise<Client> {
    try {
      this.client = await this.connector.connect();
      return this.client;
    } finally {
      this.attempt = undefined;
    }
  }
}

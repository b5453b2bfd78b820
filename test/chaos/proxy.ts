import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

/** A TCP proxy from one loopback port to another, whose connections can be cut. */
export class CuttingProxy {
  /** The server's port, or 0 while it has none. */
  target: () => number = () => 0;
  rewriteReply: (bytes: Buffer) => Buffer = (bytes) => bytes;
  /** Shows that clients did not find a way round. */
  bytesRelayed = 0;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (client) => this.#relay(client));
  #mode: 'open' | 'dropping replies' | 'closed' = 'open';

  constructor(readonly name: string) {}

  static async start(name: string): Promise<CuttingProxy> {
    const proxy = new CuttingProxy(name);
    await once(proxy.#server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Lets requests through unanswered for a time, so that some take effect unknown. Then cuts, and stays cut. */
  async cut(unansweredFor: number, closedFor: number): Promise<void> {
    this.#mode = 'dropping replies';
    await delay(unansweredFor);
    this.#mode = 'closed';
    for (const socket of this.#sockets) socket.destroy();
    await delay(closedFor);
    this.#mode = 'open';
  }

  async stop(): Promise<void> {
    const closed = once(this.#server.close(), 'close');
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  #relay(client: Socket): void {
    if (this.#mode === 'closed' || this.target() === 0) {
      client.destroy();
      return;
    }
    const server = connect({ port: this.target(), host: '127.0.0.1', noDelay: true });
    for (const [socket, other] of [
      [client, server],
      [server, client],
    ]) {
      this.#sockets.add(socket);
      socket.on('error', () => other.destroy());
      socket.on('close', () => {
        this.#sockets.delete(socket);
        other.end();
      });
    }
    client.pipe(server);
    server.on('data', (bytes) => {
      if (this.#mode !== 'open') return;
      this.bytesRelayed += bytes.length;
      client.write(this.rewriteReply(bytes));
    });
  }
}

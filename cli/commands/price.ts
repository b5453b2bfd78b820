import type { Command } from 'commander';
import type { Price } from '../../schemas/price.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { fields, report } from '../output.js';

function describePrice(price: Price): string[] {
  const cells = Object.entries(price).map(([name, value]) => [name, [value ?? []].flat().join(', ')]);
  return fields(Object.fromEntries(cells));
}

export function register(program: Command): void {
  program
    .command('price')
    .description('show one price with its inputs')
    .argument('<channel>')
    .argument('<sku>')
    .action(async (channel: string, sku: string, _options: unknown, command: Command) => {
      const price = await withClient(command, (client) =>
        client.get<Price>(path`/v1/prices/${channel}/${sku}`),
      );
      report(command, price, () => describePrice(price));
    });
}

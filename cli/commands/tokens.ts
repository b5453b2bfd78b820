import type { Command } from 'commander';
import type { List } from '../../schemas/api.js';
import type { NewToken, Token } from '../../schemas/token.js';
import { path } from '../client.js';
import { withClient } from '../connect.js';
import { report, table, warn } from '../output.js';

export function register(program: Command): void {
  const tokens = program.command('tokens').description('manage API tokens');

  tokens
    .command('list', { isDefault: true })
    .description('list tokens')
    .action((_options, command: Command) =>
      withClient(command, async (client) => {
        const { items } = await client.get<List<Token>>('/v1/tokens');
        report(command, items, () =>
          items.length === 0
            ? 'There are no tokens, so the server answers only on loopback.'
            : table(items, {
                Name: (token) => token.name,
                Access: (token) => token.access,
                Created: (token) => token.createdAt ?? 'by --tokens',
              }),
        );
      }),
    );

  tokens
    .command('add')
    .description('add a token, and print its secret once')
    .argument('<name>', 'the author of its changes in the audit list')
    .option('--read-only', 'let it read and preview, and change nothing')
    .action((name: string, { readOnly }: { readOnly?: boolean }, command: Command) =>
      withClient(command, async (client) => {
        const token = await client.post<NewToken>('/v1/tokens', {
          name,
          access: readOnly ? 'read' : 'write',
        });
        report(command, token, () => token.secret);
        warn('Keep this secret: only its hash is stored. Every API call now needs a token.');
      }),
    );

  tokens
    .command('remove')
    .description('remove a token')
    .argument('<name>')
    .action((name: string, _options, command: Command) =>
      withClient(command, async (client) => {
        await client.delete(path`/v1/tokens/${name}`);
        report(command, { name }, () => `Removed the token "${name}"`);
      }),
    );
}

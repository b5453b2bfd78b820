import { Command, InvalidArgumentError } from 'commander';
import { type ClusterConfig, commaSeparated } from '../src/backends/cluster/config.js';
import { RepriceError } from '../src/errors.js';
import { type ProjectionSource, SERVERS, type Server } from '../src/projections/sources.js';
import { withClusterOptions } from './cluster-options.js';
import { repeatable } from './options.js';

export interface ProjectionOptions extends Partial<ClusterConfig> {
  projection?: string[];
  webhook?: string;
  webhookSecret?: string;
  publishTo?: Server[];
}

const NEEDED: Record<Server, (keyof ClusterConfig)[]> = {
  kafka: ['kafkaBrokers'],
  couchbase: ['couchbaseUrl', 'couchbaseUsername', 'couchbasePassword'],
  elasticsearch: ['elasticsearchUrl'],
};

function servers(text: string, earlier: Server[] = []): Server[] {
  const named = commaSeparated(text).map((name) => {
    const server = SERVERS.find((known) => known === name);
    if (!server) throw new InvalidArgumentError(`The choices are ${SERVERS.join(', ')}.`);
    return server;
  });
  return [...new Set([...earlier, ...named])];
}

/** For a command that runs projections and has the cluster's flags. */
export function withProjectionOptions(command: Command): Command {
  return command
    .optionsGroup('Projections:')
    .option('--projection <file>', 'run the projection that this module exports; repeatable', repeatable)
    .option('--webhook <url>', 'post changed prices to this address')
    .option('--webhook-secret <secret>', 'signs them: whsec_ and 24 to 64 bytes in base64')
    .option('--publish-to <servers>', `keep a copy of each price in: ${SERVERS.join(', ')}`, servers)
    .optionsGroup('Options:');
}

/** Adds the cluster's flags too, none of them required, since here only `--publish-to` uses them. */
export function withEmbeddedProjectionOptions(command: Command): Command {
  withProjectionOptions(command);
  for (const option of withClusterOptions(new Command()).options) {
    command.addOption(option.makeOptionMandatory(false).helpGroup('Servers, for --publish-to:'));
  }
  return command;
}

export function projectionSources(options: ProjectionOptions): ProjectionSource[] {
  const { projection: files = [], webhook: url, webhookSecret: secret, publishTo = [] } = options;
  return [
    ...(url === undefined ? [] : [{ kind: 'webhook', url, secret } as const]),
    ...publishTo.map((kind) => ({ kind, config: configFor(kind, options) })),
    ...files.map((file) => ({ kind: 'file', file }) as const),
  ];
}

function configFor(server: Server, options: ProjectionOptions): ClusterConfig {
  const missing = NEEDED[server].find((name) => options[name] === undefined);
  if (!missing) return options as ClusterConfig;
  const flag = missing.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new RepriceError('cannot_start', `--publish-to ${server} needs --${flag}`);
}

import { pbkdf2Sync, randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import t from 'tap';
import { diagnose } from '../../src/backends/cluster/diagnose.js';
import { openCluster } from '../../src/backends/cluster/index.js';
import { Recorder } from '../contract/recorder.js';
import { run } from '../support/services/downloads.js';
import { startServices } from '../support/services/index.js';
import { configOf, type Env, newInstallation, openEmptyCluster } from './installation.js';

const PASSWORD = 'right-password';
const WRONG = 'wrong-password';

const folder = await mkdtemp(join(tmpdir(), 'reprice-certificates-'));
t.teardown(() => rm(folder, { recursive: true }));
const [certFile, keyFile, keyStore] = ['cert.pem', 'key.pem', 'both.pem'].map((name) => join(folder, name));
await run('openssl', [
  ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1', '-subj', '/CN=test'],
  ...['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', keyFile, '-out', certFile],
]);
const [cert, key] = await Promise.all([certFile, keyFile].map((file) => readFile(file, 'utf8')));
await writeFile(keyStore, key + cert);

const login = (module: string, options = '') =>
  `org.apache.kafka.common.security.${module} required ${options};`;
const salt = randomBytes(32);
const hash = pbkdf2Sync(PASSWORD, salt, 10_000, 32, 'sha512');
const services = await startServices({
  kafka: {
    properties: {
      'listener.security.protocol.map': 'CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT',
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-512',
      'listener.name.client.plain.sasl.jaas.config': login(
        'plain.PlainLoginModule',
        `user_shop="${PASSWORD}"`,
      ),
      'listener.name.client.scram-sha-512.sasl.jaas.config': login('scram.ScramLoginModule'),
      'listener.name.client.ssl.client.auth': 'required',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': keyStore,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': certFile,
    },
    formatOptions: ['--add-scram', `SCRAM-SHA-512=[name=shop,password=${PASSWORD}]`],
  },
  search: {
    settings: {
      'xpack.security.enabled': true,
      'xpack.security.http.ssl.enabled': true,
      'xpack.security.http.ssl.certificate': 'cert.pem',
      'xpack.security.http.ssl.key': 'key.pem',
    },
    files: {
      'cert.pem': cert,
      'key.pem': key,
      users: `shop:{PBKDF2}10000$${salt.toString('base64')}$${hash.toString('base64')}\n`,
      users_roles: 'reprice:shop\n',
      // The privileges that docs/cluster.md asks for.
      'roles.yml': ['reprice:', '  indices: [{ names: ["test-*"], privileges: [manage, read, write] }]'].join(
        '\n',
      ),
    },
  },
});
t.teardown(() => services.stop());

const env: Env = {
  ...newInstallation(services.env),
  REPRICE_ELASTICSEARCH_URL: services.env.REPRICE_ELASTICSEARCH_URL.replace('http:', 'https:'),
  REPRICE_ELASTICSEARCH_CA_FILE: certFile,
  REPRICE_ELASTICSEARCH_USERNAME: 'shop',
  REPRICE_ELASTICSEARCH_PASSWORD: PASSWORD,
  REPRICE_KAFKA_CA_FILE: certFile,
  REPRICE_KAFKA_CERT_FILE: certFile,
  REPRICE_KAFKA_KEY_FILE: keyFile,
  REPRICE_KAFKA_USERNAME: 'shop',
  REPRICE_KAFKA_PASSWORD: PASSWORD,
};
const cluster = await openEmptyCluster(env);
t.teardown(() => cluster.close());

const logged: string[] = [];
async function findingsWith(changes: Env) {
  const log = pino({ level: 'trace' }, { write: (line) => logged.push(line) });
  const other = await openCluster(configOf({ ...env, ...changes }), log);
  const findings = await diagnose(other);
  await other.close();
  logged.push(JSON.stringify(findings));
  return findings;
}
const ALL_OK = [{ ok: true }, { ok: true }, { ok: true }];

await t.test('works over TLS, with passwords, SCRAM and a client certificate', async (t) => {
  t.match(await findingsWith({}), ALL_OK);
  const recorder = new Recorder();
  await cluster.bus.subscribe({ topic: 'tasks', group: 'test', maxBatch: 1, handle: recorder.handle });
  await cluster.bus.publish('tasks', [{ key: 0, value: '1' }]);
  t.same(await recorder.until(1), ['1']);
});

// CouchbaseMock checks a password only under this mechanism.
const PLAIN_COUCHBASE = { REPRICE_COUCHBASE_URL: `${env.REPRICE_COUCHBASE_URL}&sasl_mech_force=PLAIN` };

await t.test('works with SASL PLAIN', async (t) => {
  t.match(await findingsWith({ ...PLAIN_COUCHBASE, REPRICE_KAFKA_SASL_MECHANISM: 'plain' }), ALL_OK);
});

// This build of Elasticsearch lacks a module that it needs to issue one.
await t.test('presents an API key in place of the password', async (t) => {
  const [, search] = await findingsWith({ REPRICE_ELASTICSEARCH_API_KEY: btoa(`unknown:${WRONG}`) });
  t.match(search, {
    ok: false,
    detail: /unable to authenticate with provided credentials/,
    fix: '--elasticsearch-api-key',
  });
});

await t.test('says which password is wrong', async (t) => {
  const servers = ['couchbase', 'elasticsearch', 'kafka'];
  const changes = Object.fromEntries(
    servers.map((name) => [`REPRICE_${name.toUpperCase()}_PASSWORD`, WRONG]),
  );
  t.match(
    await findingsWith({ ...changes, ...PLAIN_COUCHBASE }),
    servers.map((name) => ({ ok: false, fix: `--${name}-password` })),
  );
});

await t.test('trusts no certificate from an unknown authority', async (t) => {
  const findings = await findingsWith({
    REPRICE_ELASTICSEARCH_CA_FILE: undefined,
    REPRICE_KAFKA_CA_FILE: undefined,
  });
  t.match(findings.slice(1), [
    { ok: false, fix: '--elasticsearch-ca-file' },
    { ok: false, fix: '--kafka-ca-file' },
  ]);
});

await t.test('has put no password in a log or a finding', async (t) => {
  t.match(logged.join(), 'kafkajs');
  t.notMatch(
    logged.join(),
    new RegExp([PASSWORD, WRONG, env.REPRICE_COUCHBASE_PASSWORD, btoa(`shop:${WRONG}`)].join('|')),
  );
});

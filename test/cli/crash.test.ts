import t from 'tap';
import { manyPrices } from '../support/harness.js';
import { scratchFolder, startServe } from './run-command.js';

async function call(url: string, body?: object) {
  const init = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const reply = await fetch(url, init);
  return url.endsWith('export') ? reply.text() : (reply.json() as any);
}

async function startJob(data: string, t) {
  const server = await startServe(t, data, ['--page-size', '1']);
  const prices = manyPrices(30_000, (i) => ({
    channel: `c${i % 12}`,
    basePrice: (100 + i) / 100,
    baseCurrency: 'EUR',
  }));
  await call(`${server.url}/v1/prices`, prices);
  const { job } = await call(`${server.url}/v1/price-settings?confirm=true`, {
    type: 'tax',
    percent: 19,
    scope: {},
  });
  return { ...server, job: `/v1/jobs/${job.id}` };
}

t.test('kill -9 in the middle of a job, then a restart, ends as an undisturbed run does', async (t) => {
  const calm = await startJob(scratchFolder(t), t);
  await call(`${calm.url}${calm.job}?wait=120`);
  const expected = await call(`${calm.url}/v1/prices/export`);

  const data = scratchFolder(t);
  const { url, job, child, closed } = await startJob(data, t);
  let { tasks } = await call(url + job);
  while (tasks.done === 0) ({ tasks } = await call(url + job));
  child.kill('SIGKILL');
  await closed;
  t.ok(tasks.done < tasks.total, `killed at task ${tasks.done} of ${tasks.total}`);

  const restarted = await startServe(t, data);
  t.has(await call(`${restarted.url}${job}?wait=120`), { status: 'completed', tasks: { done: tasks.total } });
  t.match(expected, /c0,S0,1\.00,.*1\.19/);
  t.ok((await call(`${restarted.url}/v1/prices/export`)) === expected);
});

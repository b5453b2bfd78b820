import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { Plan } from '../../src/jobs/plan.js';

t.test('the pages of a vBucket hold every channel once, whatever the counts said', async (t) => {
  const name = fc.stringMatching(/^[a-eé价]{1,2}$/);
  const counted = fc.uniqueArray(fc.tuple(name, fc.integer({ min: 1, max: 5000 })), {
    minLength: 1,
    selector: ([channel]) => channel,
  });
  const property = fc.property(
    counted,
    fc.array(name),
    fc.array(fc.nat(3000), { maxLength: 6 }),
    fc.integer({ min: 1, max: 3000 }),
    (byChannel, later, byVBucket, pageSize) => {
      const plan = new Plan({
        pageSize,
        byVBucket,
        byChannel: byChannel.sort(([a], [b]) => (a < b ? -1 : 1)),
      });
      const channels = [...new Set([...byChannel.map(([channel]) => channel), ...later])].sort();
      const tasks = [...plan];
      assert.equal(tasks.length, plan.tasks);
      for (const task of tasks)
        assert.deepEqual([plan.task(task.number), plan.find(task.vBucket, task.page)], [task, task]);
      for (const [vBucket, count] of byVBucket.entries()) {
        const covered = tasks
          .filter((task) => task.vBucket === vBucket)
          .flatMap((task) => plan.pageOf(task, channels).channels);
        assert.deepEqual(covered, count > 0 ? channels : []);
      }
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 2, numRuns: 300 }));
});

t.test('pages are cut to about the page size', async (t) => {
  const channels = Array.from({ length: 35 }, (_, i) => `c${10 + i}`);
  const plan = new Plan({
    pageSize: 10_000,
    byVBucket: [70_000],
    byChannel: channels.map((name) => [name, 2000]),
  });
  t.same(
    [...plan].map((task) => plan.pageOf(task, channels).channels.length),
    Array(7).fill(5),
  );
});

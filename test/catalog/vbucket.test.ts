import t from 'tap';
import { vBucketOf, vBucketOfKey } from '../../src/catalog/vbucket.js';

t.test("keys fall in Couchbase's vBuckets", async (t) => {
  t.same([vBucketOfKey('foo'), vBucketOfKey('hello'), vBucketOf('价格', '42')], [115, 528, 589]);
});

import type { Test } from 'tap';
import type { Backend } from '../../src/ports.js';
import { testBusContract } from './bus.js';
import { testIndexContract } from './price-index.js';
import { testStoreContract } from './store.js';

/** Makes an empty back end that runs on the system's clock. The suite closes it. */
export type OpenBackend = () => Backend | Promise<Backend>;

/** What src/ports.ts promises, as tests that every back end must pass. */
export async function testBackendContract(t: Test, open: OpenBackend): Promise<void> {
  const parts = { store: testStoreContract, index: testIndexContract, bus: testBusContract };
  for (const [name, testPart] of Object.entries(parts)) {
    await t.test(`the ${name}`, async (t) => {
      const backend = await open();
      t.teardown(() => backend.close());
      await testPart(t, backend);
    });
  }
}

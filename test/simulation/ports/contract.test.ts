import { EventEmitter, once } from 'node:events';
import t from 'tap';
import { testBackendContract } from '../../contract/index.js';
import { Process } from '../process.js';
import { World } from '../world.js';
import { connect } from './index.js';

await testBackendContract(t, () => {
  const world = new World(1);
  const events = new EventEmitter();
  const running = world.scheduler.run(once(events, 'close'));
  return {
    ...connect(world, new Process(world, 'suite')),
    async close() {
      events.emit('close');
      await running;
    },
  };
});

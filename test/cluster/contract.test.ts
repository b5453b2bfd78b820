import t from 'tap';
import { testBackendContract } from '../contract/index.js';
import { openEmptyCluster } from './installation.js';

await testBackendContract(t, () => openEmptyCluster());

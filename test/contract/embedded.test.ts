import t from 'tap';
import { openEmbedded } from '../../src/backends/embedded/index.js';
import { temporaryDirectory, testLog } from '../support/backend.js';
import { testBackendContract } from './index.js';

await testBackendContract(t, () => openEmbedded({ directory: temporaryDirectory(t), log: testLog }));

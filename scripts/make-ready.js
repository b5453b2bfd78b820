// Does whatever a checkout still lacks, so that `npm run demo`, `npm start` and `npm test` need no earlier step.
import { build, buildTestRunner, installNativeCode, installPackages, isBuilt } from './project.js';

installPackages();
installNativeCode();
if (!isBuilt()) build();
if (process.argv.includes('--tests')) buildTestRunner();

// `npm run build`, and `prepare`, which an install from git runs in a clone that may have no packages yet.
import { build, installPackages } from './project.js';

installPackages();
build();

import type { Group } from './bench.js';
import { duckdb } from './peers/duckdb.js';
import { postgres } from './peers/postgres.js';
import { embedded, smallerFiles } from './rows/embedded.js';
import { narrowSettings } from './rows/narrow-settings.js';

/** In the order that they run. */
export const GROUPS: Group[] = [embedded, duckdb, postgres, smallerFiles, narrowSettings];

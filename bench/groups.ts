import type { Group } from './bench.js';
import { clusterPeers } from './peers/cluster-peers.js';
import { duckdb } from './peers/duckdb.js';
import { postgres } from './peers/postgres.js';
import { cluster } from './rows/cluster.js';
import { embedded, smallerFiles } from './rows/embedded.js';
import { narrowSettings } from './rows/narrow-settings.js';
import { projections } from './rows/projections.js';
import { replay } from './rows/replay.js';
import { patterns, shapes } from './rows/shapes.js';
import { thousandPrices } from './rows/wide.js';

/** In the order that they run. */
export const GROUPS: Group[] = [
  embedded,
  duckdb,
  postgres,
  thousandPrices,
  smallerFiles,
  narrowSettings,
  shapes,
  patterns,
  replay,
  cluster,
  projections,
  clusterPeers,
];

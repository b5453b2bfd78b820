export type { ImportReply } from './import-prices.js';

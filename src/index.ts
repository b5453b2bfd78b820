export type { Price } from '../schemas/price.js';
export type { ChangedPrice } from '../schemas/projection.js';
export type { BatchContext, Projection } from './projections/projection.js';

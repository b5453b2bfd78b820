export interface Job {
  id: string;
  type: string;
  externalId?: number | string | null;
  revision: number;
  status: 'pending' | 'running' | 'paused' | 'completed' | 'failed';
  tasks: { total: number; done: number; failed: number };
  prices: { total: number; changed: number };
  etaSeconds?: number | null;
  stages?: Record<string, number>;
  pricesPerSecond?: number | null;
  message?: string | null;
}

export interface Task {
  id: string;
  vBucket: number;
  page: number;
  status: string;
  attempts: number;
  error?: string | null;
}

export interface Price {
  channel: string;
  sku: string;
  basePrice: string;
  baseCurrency: string;
  status: string;
  price: string | null;
  regularPrice: string | null;
  currency: string;
  brand?: string | null;
}

export interface ImportReply {
  accepted: number;
  rejected: number;
  errors: { row: number; reason: string }[];
  ignoredColumns?: string[];
  repeatedKeys?: number;
  removed?: number;
}

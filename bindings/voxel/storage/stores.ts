// The one place that turns a grid's `storage` into code. The rest asks its `StoreKind` or its `ChunkStore`.
import { expectChoice } from '../../core/arguments.js';
import type { Storage } from '../types.js';
import type { StoreKind } from './chunk-store.js';
import { DENSE } from './dense/dense-store.js';
import { SPARSE } from './sparse/sparse-store.js';

const KINDS: Record<Storage, StoreKind> = { dense: DENSE, sparse: SPARSE };

export const DEFAULT_STORAGE = 'dense';
/** For work on a chunk that nothing draws. */
export const SMALLEST_STORAGE: Storage = 'sparse';

/** Checks a user's `storage`. */
export function storeKindOf(storage: Storage): StoreKind {
  expectChoice('storage', storage, Object.keys(KINDS));
  return KINDS[storage];
}

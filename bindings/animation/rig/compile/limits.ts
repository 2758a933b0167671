import { KinevoxError } from '../../../core/errors.js';

/** Of nodes, and of joints. Their steps, with one more for each fixed matrix, stay below the 65,535 workgroups of one dispatch. */
export const MAX_NODES = 16384;
export const MAX_RIG_BYTES = 2 ** 30;
/** In the `values` of all channels. Each takes 8 bytes of tables, unless its channel never changes. */
export const MAX_VALUES = MAX_RIG_BYTES / 8;

export function expectAtMost(count: number, limit: number, what: string): void {
  if (count > limit) throw new KinevoxError('too-large', `A rig may have ${limit} ${what}; this one needs ${count}`);
}

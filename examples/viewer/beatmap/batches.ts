// Sorts the instances of a frame into what each draw call needs.
import { type BeatmapFrame, INSTANCE_FLOATS, INSTANCE_KINDS } from 'kinevox/beatmap';

const KIND_AT = 23;
const DISSOLVE_AT = 20;

export interface Batches {
  instances: Float32Array<ArrayBuffer>;
  /** For each of `INSTANCE_KINDS`, the indices of its visible instances. */
  byKind: number[][];
}

export function batchFrame({ count, instances }: BeatmapFrame): Batches {
  const byKind = Object.values(INSTANCE_KINDS).map((): number[] => []);
  for (let index = 0, at = 0; index < count; index++, at += INSTANCE_FLOATS) {
    const kind = instances[at + KIND_AT];
    const showsArrow = kind !== INSTANCE_KINDS.wall && instances[at + DISSOLVE_AT + 1] > 0;
    if (instances[at + DISSOLVE_AT] > 0 || showsArrow) byKind[kind].push(index);
  }
  return { instances, byKind };
}

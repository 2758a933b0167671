// Sorts the instances of a frame into what each draw call needs.
import { type Beatmap, type BeatmapFrame, INSTANCE_FLOATS, INSTANCE_KINDS } from 'kinevox/beatmap';

const KIND_AT = 23;
const DISSOLVE_AT = 20;
/** `Arc` of arcs.wgsl: seven points, the number of curves and the instance. */
const [ARC_POINT_FLOATS, ARC_FLOATS] = [21, 23];
const CURVE_FLOATS = 9;

export interface Batches {
  instances: Float32Array<ArrayBuffer>;
  /** For each of `INSTANCE_KINDS`, the indices of its visible instances. */
  byKind: number[][];
  arcs: Float32Array<ArrayBuffer>;
}

export function batchFrame(beatmap: Beatmap, beat: number, { count, objects, instances }: BeatmapFrame): Batches {
  const byKind = Object.values(INSTANCE_KINDS).map((): number[] => []);
  for (let index = 0, at = 0; index < count; index++, at += INSTANCE_FLOATS) {
    const kind = instances[at + KIND_AT];
    const showsArrow = kind !== INSTANCE_KINDS.wall && instances[at + DISSOLVE_AT + 1] > 0;
    if (instances[at + DISSOLVE_AT] > 0 || showsArrow) byKind[kind].push(index);
  }
  const arcs = new Float32Array(byKind[INSTANCE_KINDS.arc].length * ARC_FLOATS);
  for (const [arc, index] of byKind[INSTANCE_KINDS.arc].entries()) {
    const points = beatmap.arcCurve(objects[index], beat);
    arcs.set(points, arc * ARC_FLOATS);
    arcs.set([Math.floor(points.length / CURVE_FLOATS), index], arc * ARC_FLOATS + ARC_POINT_FLOATS);
  }
  return { instances, byKind, arcs };
}

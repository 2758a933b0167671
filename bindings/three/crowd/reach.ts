// How far from its origin a character can get, worked out from the clips. Rotations play no part: a chain is taken as
// stretched out, so the bound holds for every time, blend, mask and turn.
import { type BufferGeometry, Matrix4, Vector3 } from 'three';
import type { RigChannel, RigOptions } from '../../animation/index.js';
import type { JointTable, Part } from './parts.js';

/** The largest size that a property has at rest or in an ordinary clip, and the most that one additive clip adds. */
interface Extent {
  own: number;
  added: number;
}

type Measure = (value: ArrayLike<number>) => number;

const MEASURES: Record<Exclude<RigChannel['path'], 'rotation'>, Measure> = {
  translation: (value) => Math.sqrt(value[0] ** 2 + value[1] ** 2 + value[2] ** 2),
  scale: largestPart,
  weights: largestPart,
};

function largestPart(value: ArrayLike<number>): number {
  let most = 0;
  for (let i = 0; i < value.length; i++) most = Math.max(most, Math.abs(value[i]));
  return most;
}

function largestIn({ times, values, interpolation }: RigChannel, measure: Measure): number {
  const isSpline = interpolation === 'CUBICSPLINE';
  if (!isSpline && measure === largestPart) return largestPart(values);
  const width = values.length / times.length / (isSpline ? 3 : 1);
  const part = (i: number) => values.subarray(i * width, (i + 1) * width);
  let most = 0;
  for (let key = 0; key < times.length; key++) {
    const value = part(isSpline ? 3 * key + 1 : key);
    most = Math.max(most, measure(value));
    // A cubic stays between its Bezier points, which lie a third of the way along its tangents.
    for (const side of isSpline ? [-1, 1] : []) {
      const third = ((times[key + side] ?? times[key]) - times[key]) / 3;
      most = Math.max(most, measure(part(3 * key + 1 + side).map((slope, i) => value[i] + third * slope)));
    }
  }
  return most;
}

function extentsOf({ parents, translations, scales, weights, clips }: RigOptions) {
  const extents = Array.from(parents, (_, node) => ({
    translation: { own: MEASURES.translation(translations.subarray(3 * node, 3 * node + 3)), added: 0 },
    scale: { own: largestPart(scales.subarray(3 * node, 3 * node + 3)), added: 0 },
    weights: { own: largestPart(weights?.[node] ?? []), added: 0 },
  }));
  for (const { channels, additive } of clips) {
    for (const channel of channels) {
      if (channel.path === 'rotation') continue;
      const [extent, kind] = [extents[channel.node][channel.path], additive ? 'added' : 'own'] as const;
      extent[kind] = Math.max(extent[kind], largestIn(channel, MEASURES[channel.path]));
    }
  }
  return extents;
}

/** What a transform can do: it stretches by at most `stretch`, and then moves by at most `shift`. */
interface Bound {
  stretch: number;
  shift: number;
}

const UNMOVED: Bound = { stretch: 1, shift: 0 };
const chain = (outer: Bound, inner: Bound): Bound => ({
  stretch: outer.stretch * inner.stretch,
  shift: outer.shift + outer.stretch * inner.shift,
});

/** By Gershgorin's theorem, which is exact for a matrix without shear. */
function boundOf(matrix: Matrix4): Bound {
  const columns = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column));
  const squares = columns.map((a) => columns.reduce((sum, b) => sum + Math.abs(a.dot(b)), 0));
  return { stretch: Math.sqrt(Math.max(...squares)), shift: new Vector3().setFromMatrixPosition(matrix).length() };
}

/** For each joint that moves a mesh, how far its vertices lie from the joint's node, and how far morphs move them. */
function spreadOf(geometry: BufferGeometry, { world, skin }: Part, { inverseBinds }: JointTable) {
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const [base, point] = [new Vector3(), new Vector3()];
  const distances = new Map<number, number>();
  let [morphed, heaviest, lightest] = [0, 1, 1];
  for (let vertex = 0; vertex < position.count; vertex++) {
    base.fromBufferAttribute(position, vertex);
    let [shifts, weights] = [0, 0];
    for (const morph of geometry.morphAttributes.position ?? [])
      shifts += point.fromBufferAttribute(morph, vertex).length();
    for (let slot = 0; slot < 4; slot++) {
      const weight = Math.abs(skinWeight.getComponent(vertex, slot));
      if (weight === 0) continue;
      const joint = skin ? skinIndex.getComponent(vertex, slot) : world;
      const distance = point.copy(base).applyMatrix4(inverseBinds[joint]).length();
      // A vertex that is NaN is not drawn.
      if (distance >= (distances.get(joint) ?? 0)) distances.set(joint, distance);
      weights += weight;
    }
    if (shifts > morphed) morphed = shifts;
    if (weights > heaviest) heaviest = weights;
    if (weights < lightest) lightest = weights;
  }
  // What the weights of a vertex lack or exceed of 1 goes to the mesh's own origin.
  return { distances, morphed, heaviest, unbalanced: Math.max(heaviest - 1, 1 - lightest) };
}

/** Returns the radius of a character that plays so many clips at once. It keeps the extents, and not the keys. */
export function reachOf(rig: RigOptions, table: JointTable, meshes: { part: Part; geometry: BufferGeometry }[]) {
  const { parents } = rig;
  const extents = extentsOf(rig);
  const fixed = Array.from(parents, (_, node) => {
    const matrix = rig.matrices?.[node];
    return matrix ? boundOf(new Matrix4().fromArray(matrix)) : UNMOVED;
  });
  const spreads = meshes.map(({ part, geometry }) => ({ part, ...spreadOf(geometry, part, table) }));

  function radiusFor(clipCount: number): number {
    const most = ({ own, added }: Extent) => own + clipCount * added;
    const bounds: Bound[] = [];
    const boundAt = (node: number): Bound => {
      if (node < 0) return UNMOVED;
      const local = { stretch: most(extents[node].scale), shift: most(extents[node].translation) };
      bounds[node] ??= chain(chain(boundAt(parents[node]), fixed[node]), local);
      return bounds[node];
    };
    let radius = 0;
    for (const { part, distances, morphed, heaviest, unbalanced } of spreads) {
      const { node, world, skin } = part;
      const own = boundAt(table.nodes[world]);
      const isDetached = skin !== undefined && skin.bind !== world;
      const outer = isDetached ? chain(own, boundOf(table.inverseBinds[skin.bind].clone().invert())) : UNMOVED;
      for (const [joint, distance] of distances) {
        const shift = distance + boundOf(table.inverseBinds[joint]).stretch * morphed * most(extents[node].weights);
        const reach = chain(outer, chain(boundAt(table.nodes[joint]), { stretch: 1, shift })).shift;
        radius = Math.max(radius, heaviest * reach + unbalanced * own.shift);
      }
    }
    return radius;
  }

  const radii: number[] = [];
  return (clipCount: number): number => (radii[clipCount] ??= radiusFor(clipCount));
}

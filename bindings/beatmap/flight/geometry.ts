// Chroma's geometry: bodies that are always live, and stand where their nodes are.
import * as layout from '../../../assembly/beatmap/layout.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import type { Piece } from '../load/environment.js';
import type { TransformNode } from '../load/model.js';
import { matrixOf, REST_POSE, written } from '../nodes/poses.js';
import { TRANSFORM_PROPERTIES } from '../nodes/tracks.js';
import type { Bodies, TrackList } from './bodies.js';

const KINDS = {
  Cube: INSTANCE_KINDS.cube,
  Sphere: INSTANCE_KINDS.sphere,
  Cylinder: INSTANCE_KINDS.cylinder,
  Capsule: INSTANCE_KINDS.capsule,
  Plane: INSTANCE_KINDS.plane,
  Quad: INSTANCE_KINDS.quad,
  Triangle: INSTANCE_KINDS.triangle,
};

/** `materialTracks` animate its colour. If it can move, its node is added to `movers`, and its record has the index. */
export function addGeometry(
  bodies: Bodies,
  index: number,
  { statement, node }: Piece,
  materialTracks: TrackList,
  movers: TransformNode[],
): void {
  const { type, color } = statement.geometry as NonNullable<typeof statement.geometry>;
  const body = bodies.add(index);
  const moves = node.stints[0].tracks.some(
    ({ values, parents }) => parents.length > 0 || TRANSFORM_PROPERTIES.some(([name]) => values.has(name)),
  );
  if (moves) bodies.setInteger(body, layout.RECORD_NODE, movers.push(node) - 1);
  else {
    for (const [column, vector] of matrixOf(written(REST_POSE, node.start, undefined)).entries()) {
      bodies.setVector(body, layout.RECORD_MATRIX + 16 * column, vector);
    }
  }
  bodies.setVector(body, layout.RECORD_COLOR, color);
  bodies.setFloat(body, layout.RECORD_KIND, KINDS[type]);
  bodies.setStyle(body, materialTracks, layout.FLAG_GEOMETRY | (moves ? layout.FLAG_MOVES : 0), 0);
  bodies.spawns[body] = -Number.MAX_VALUE;
  bodies.ends[body] = Infinity;
}

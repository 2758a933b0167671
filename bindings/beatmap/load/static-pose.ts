// The static pose of a parent, an environment piece or a prefab.
import { METRES_PER_LANE, NONE } from '../../../assembly/beatmap/layout.js';
import { eulerToQuaternion } from '../../points/rotation.js';
import type { Site } from '../format/difficulty.js';
import { mirrored } from '../nodes/tracks.js';
import type { StaticPose, Stint, Transform, TransformNode } from './model.js';
import type { Reader } from './reader.js';

const FIELDS = ['position', 'localPosition', 'rotation', 'localRotation', 'scale'] as const;

export function readStaticPose({ difficulty, fields }: Reader, site: Site): StaticPose {
  const pose: StaticPose = {};
  for (const name of FIELDS) {
    const value = fields.vector(site, difficulty.key(name));
    const isInLanes = difficulty.version === 2 && (name === 'position' || name === 'localPosition');
    if (value !== undefined) pose[name] = isInLanes ? value.map((lanes) => lanes * METRES_PER_LANE) : value;
  }
  return pose;
}

/** Shares nothing with `pose`, which the caller may change. Mirroring a static pose also turns its scale over. */
export function startOf(pose: StaticPose, isMirrored: boolean): Transform {
  const start = {
    position: pose.position?.slice(),
    localPosition: pose.localPosition?.slice(),
    rotation: pose.rotation && eulerToQuaternion(pose.rotation),
    localRotation: pose.localRotation && eulerToQuaternion(pose.localRotation),
    scale: pose.scale?.map((value, axis) => (isMirrored && axis === 0 ? -value : value)),
  };
  return isMirrored ? mirrored(start) : start;
}

/** The node of a piece of scenery. Without `since`, it is there before the first event. */
export function pieceNode(
  tracks: Stint['tracks'],
  start: Transform,
  since = { start: -Infinity, order: NONE },
): TransformNode {
  return { role: 'piece', stints: [{ ...since, tracks }], start, swings: false, keepsWorldPoses: false, home: NONE };
}

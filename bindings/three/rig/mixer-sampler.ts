// Asks a real AnimationMixer what some tracks of one property come to, so that its rules need no second statement here.
import {
  AdditiveAnimationBlendMode,
  AnimationClip,
  AnimationMixer,
  type KeyframeTrack,
  Mesh,
  NumberKeyframeTrack,
} from 'three';
import type { RigChannel } from '../../animation/index.js';
import { isMesh } from '../kinds.js';
import type { Target } from './targets.js';

const READERS: Record<RigChannel['path'], (object: Mesh) => number[]> = {
  translation: ({ position }) => position.toArray(),
  rotation: ({ quaternion }) => quaternion.toArray(),
  scale: ({ scale }) => scale.toArray(),
  weights: ({ morphTargetInfluences = [] }) => [...morphTargetInfluences],
};

/** A copy of the object at rest, since the model itself must not move. */
function standInFor({ object }: Target): Mesh {
  const standIn = new Mesh();
  standIn.position.copy(object.position);
  standIn.rotation.copy(object.rotation);
  standIn.quaternion.set(...object.quaternion.toArray());
  standIn.scale.copy(object.scale);
  standIn.morphTargetInfluences = [...((isMesh(object) && object.morphTargetInfluences) || [])];
  standIn.morphTargetDictionary = {};
  return standIn;
}

function tracksForStandIn({ track, property, part }: Target): KeyframeTrack[] {
  const copy = Object.assign(track.clone(), { name: `.${property}${part === undefined ? '' : `[${part}]`}` });
  if (property !== 'rotation' || part !== undefined) return [copy];
  // A mixer writes a fourth number over the order of whole Euler angles, so they go in one by one.
  return [...'xyz'].map((axis, i) => {
    const values = track.values.filter((_, at) => at % 3 === i);
    return new NumberKeyframeTrack(`.rotation[${axis}]`, track.times, values, track.getInterpolation());
  });
}

/** The property's value at any time. For an additive clip, its difference from the rest pose. */
export function mixerSampler(targets: readonly Target[], { blendMode }: AnimationClip): (time: number) => number[] {
  const [{ path }] = targets;
  const standIn = standInFor(targets[0]);
  const rest = READERS[path](standIn);
  const undoRest = standIn.quaternion.clone().invert();
  const mixer = new AnimationMixer(standIn);
  const action = mixer.clipAction(new AnimationClip('', 1, targets.flatMap(tracksForStandIn), blendMode)).play();
  // A smooth track ends differently in its first round than in all later ones.
  mixer.update(1.5);
  return (time) => {
    action.time = time;
    mixer.update(0);
    if (blendMode !== AdditiveAnimationBlendMode) return READERS[path](standIn);
    if (path === 'rotation') return undoRest.clone().multiply(standIn.quaternion).toArray();
    return READERS[path](standIn).map((value, i) => value - rest[i]);
  };
}

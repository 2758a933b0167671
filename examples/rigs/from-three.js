import { InterpolateDiscrete, InterpolateLinear, Mesh, PropertyBinding } from 'three';

/** @type {Record<string, import('kinevox/animation').RigChannel['path']>} */
const PATHS = { position: 'translation', quaternion: 'rotation', scale: 'scale', morphTargetInfluences: 'weights' };

/** @param {import('three').KeyframeTrack} track */
function interpolationOf(track) {
  if (track.getInterpolation() === InterpolateLinear) return 'LINEAR';
  if (track.getInterpolation() === InterpolateDiscrete) return 'STEP';
  if (Reflect.get(track, 'createInterpolant').isInterpolantFactoryMethodGLTFCubicSpline) return 'CUBICSPLINE';
  throw new Error(`${track.name} has an interpolation that glTF lacks`);
}

/**
 * @param {import('three').Object3D} root What you would give an AnimationMixer.
 * @param {import('three').Skeleton} skeleton
 * @param {import('three').AnimationClip[]} clips
 * @returns {import('kinevox/animation').RigOptions}
 */
export function rigFromThree(root, skeleton, clips) {
  const nodes = root.getObjectsByProperty('isObject3D', true);
  const indexOf = /** @type {(node: unknown) => number} */ (nodes.indexOf.bind(nodes));
  /** @type {(track: import('three').KeyframeTrack) => import('kinevox/animation').RigChannel | []} */
  const convert = (track) => {
    const { nodeName, objectName, objectIndex, propertyName } = PropertyBinding.parseTrackName(track.name);
    const target = PropertyBinding.findNode(root, objectName === 'bones' ? objectIndex : nodeName);
    const [node, path] = [indexOf(target), PATHS[propertyName]];
    return path ? { node, path, times: track.times, values: track.values, interpolation: interpolationOf(track) } : [];
  };
  return {
    parents: Int32Array.from(nodes, (node) => indexOf(node.parent)),
    translations: Float32Array.from(nodes.flatMap((node) => node.position.toArray())),
    rotations: Float32Array.from(nodes.flatMap((node) => node.quaternion.toArray())),
    scales: Float32Array.from(nodes.flatMap((node) => node.scale.toArray())),
    weights: nodes.map((node) => Float32Array.from((node instanceof Mesh && node.morphTargetInfluences) || [])),
    joints: Int32Array.from(skeleton.bones, (bone) => indexOf(bone)),
    inverseBindMatrices: Float32Array.from(skeleton.boneInverses.flatMap((matrix) => matrix.elements)),
    clips: clips.map((clip) => ({ channels: clip.tracks.flatMap(convert) })),
  };
}

// three.js at its best: no meshes and no scene, still nodes frozen, repeated keys dropped, and every skeleton writing
// straight into one array. It has no masks, so a masked clip loses the tracks of the other nodes, as its users do it.
import type { Clip, Crowd } from 'kinevox/animation';
import type * as THREE from 'three';
import { layersOf, type SkinnedRig } from '../../inputs/rigs.js';

const PROPERTIES = {
  translation: 'position',
  rotation: 'quaternion',
  scale: 'scale',
  weights: 'morphTargetInfluences',
};

export function createThreePoser(three: typeof THREE, rig: SkinnedRig, count: number, out: Float32Array) {
  function convert({ channels, additive }: Clip, mask: Float32Array | undefined): THREE.AnimationClip {
    const tracks = channels.map(({ node, path, times, values, interpolation }) => {
      const Track = path === 'rotation' ? three.QuaternionKeyframeTrack : three.VectorKeyframeTrack;
      const kind = interpolation === 'STEP' ? three.InterpolateDiscrete : three.InterpolateLinear;
      return new Track(`node${node}.${PROPERTIES[path]}`, times.slice(), values.slice(), kind);
    });
    const blendMode = additive ? three.AdditiveAnimationBlendMode : three.NormalAnimationBlendMode;
    const clip = new three.AnimationClip(undefined, -1, tracks, blendMode);
    clip.tracks = tracks.filter((_, i) => mask?.[channels[i].node] !== 0);
    return clip.optimize();
  }
  const clips: THREE.AnimationClip[] = [];
  const animated = new Set(rig.clips.flatMap(({ channels }) => channels.map(({ node }) => node)));
  const inverses = Array.from(rig.joints, (_, i) => new three.Matrix4().fromArray(rig.inverseBindMatrices, 16 * i));
  const floats = 16 * rig.joints.length;

  const characters = Array.from({ length: count }, (_, character) => {
    const bones = Array.from(rig.parents, (_, node) => {
      const bone = new three.Bone();
      bone.name = `node${node}`;
      bone.position.fromArray(rig.translations, 3 * node);
      bone.quaternion.fromArray(rig.rotations, 4 * node);
      bone.scale.fromArray(rig.scales, 3 * node);
      bone.updateMatrix();
      bone.matrixAutoUpdate = animated.has(node);
      return bone;
    });
    for (const [node, parent] of rig.parents.entries()) bones[parent]?.add(bones[node]);
    const root = bones[rig.parents.indexOf(-1)];
    root.updateMatrixWorld(true);
    const skeleton = new three.Skeleton(
      Array.from(rig.joints, (node) => bones[node]),
      inverses,
    );
    skeleton.boneMatrices = out.subarray(character * floats, (character + 1) * floats);
    const actions: THREE.AnimationAction[] = [];
    return { root, skeleton, mixer: new three.AnimationMixer(root), actions };
  });

  /** A character must keep its clips from frame to frame, and a clip its mask. Times loop. */
  function play(
    { mixer, actions }: (typeof characters)[number],
    clip: number,
    time: number,
    weight: number,
    mask?: Float32Array,
  ): void {
    clips[clip] ??= convert(rig.clips[clip], mask);
    actions[clip] ??= mixer.clipAction(clips[clip]).play();
    actions[clip].time = time % clips[clip].duration;
    actions[clip].weight = weight;
  }

  return (crowd: Crowd): void => {
    const layers = layersOf(crowd);
    for (let i = 0; i < count; i++) {
      const character = characters[i];
      play(character, crowd.clips[i], crowd.times[i], 1);
      // The mixer blends each action in by its share of the weights so far. A masked layer comes after the plain ones.
      let total = 1;
      for (const { clips: playing, times, weights, mask } of layers) {
        const isAdditive = rig.clips[playing[i]].additive;
        const weight = isAdditive ? weights[i] : (total * weights[i]) / (1 - weights[i]);
        if (!isAdditive) total += weight;
        play(character, playing[i], times[i], weight, mask);
      }
      character.mixer.update(0);
      character.root.updateMatrixWorld();
      character.skeleton.update();
    }
  };
}

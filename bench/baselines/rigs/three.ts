// three.js at its best: no meshes and no scene, still nodes frozen, repeated keys dropped, and every skeleton writing
// straight into one array.
import type * as THREE from 'three';
import type { BlendedCrowd, SkinnedRig } from '../../inputs/rigs.js';

const PROPERTIES = {
  translation: 'position',
  rotation: 'quaternion',
  scale: 'scale',
  weights: 'morphTargetInfluences',
};

export function createThreePoser(three: typeof THREE, rig: SkinnedRig, count: number, out: Float32Array) {
  const clips = rig.clips.map(({ channels }) => {
    const tracks = channels.map(({ node, path, times, values }) => {
      const Track = path === 'rotation' ? three.QuaternionKeyframeTrack : three.VectorKeyframeTrack;
      return new Track(`node${node}.${PROPERTIES[path]}`, times.slice(), values.slice());
    });
    return new three.AnimationClip(undefined, -1, tracks).optimize();
  });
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

  /** A character must keep its clips from frame to frame. Times loop. */
  function play({ mixer, actions }: (typeof characters)[number], clip: number, time: number, weight: number): void {
    actions[clip] ??= mixer.clipAction(clips[clip]).play();
    actions[clip].time = time % clips[clip].duration;
    actions[clip].weight = weight;
  }

  return ({ clips: playing, times, blend }: BlendedCrowd): void => {
    for (let i = 0; i < count; i++) {
      const character = characters[i];
      play(character, playing[i], times[i], blend === undefined ? 1 : 1 - blend.weights[i]);
      if (blend !== undefined) play(character, blend.clips[i], blend.times[i], blend.weights[i]);
      character.mixer.update(0);
      character.root.updateMatrixWorld();
      character.skeleton.update();
    }
  };
}

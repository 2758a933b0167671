import { type AnimationClip, Matrix4, type Object3D, type Skeleton, type SkinnedMesh } from 'three';
import type { RigOptions, RigReadOptions } from '../../animation/index.js';
import { describe, expectFunction, expectObject, mustBe } from '../../core/arguments.js';
import { isObject3D, isSkinnedMesh } from '../kinds.js';
import { readClips } from './clips.js';
import { Hierarchy } from './hierarchy.js';

/** Checks what `rigFromThree` and `InstancedCrowd` both take, and returns where warnings go. */
export function checkModel(root: Object3D, options: RigReadOptions): (message: string) => void {
  if (!isObject3D(root)) throw new TypeError(mustBe('root', 'an Object3D, such as gltf.scene', root));
  expectObject('options', options);
  const { onWarning = console.warn } = options;
  expectFunction('onWarning', onWarning);
  return onWarning;
}

/** From a vertex as the mesh holds it to the space of one of its bones. */
export function inverseBindOf(skeleton: Skeleton, bone: number, bindMatrix: Matrix4): Matrix4 {
  return new Matrix4().multiplyMatrices(skeleton.boneInverses[bone] ?? new Matrix4(), bindMatrix);
}

function bindMatrixOf(skeleton: Skeleton, { objects }: Hierarchy, warn: (message: string) => void): Matrix4 {
  const [first, ...others] = objects.filter(isSkinnedMesh).filter((mesh) => mesh.skeleton === skeleton);
  const other = others.find(({ bindMatrix }) => !bindMatrix.equals(first.bindMatrix));
  if (other !== undefined) {
    const names = `${describe(first.name)} and ${describe(other.name)}`;
    warn(
      `kinevox: ${names} have different bind matrices, and the rig fits the first; give a mesh in place of the skeleton`,
    );
  }
  return first?.bindMatrix ?? new Matrix4();
}

/**
 * The options of a `Rig` that plays `clips` as an `AnimationMixer` on `root` does. Nodes are numbered in the order of
 * `root.traverse`, and matrices are in the space of `root`'s parent. The model's present pose is the rest pose.
 *
 * @param skeleton Or a `SkinnedMesh`. `pose` gives a matrix for each of its bones, which takes vertices as the mesh
 * holds them: its `bindMatrix` is included. Without one, `pose` gives the matrix of every node.
 * @example
 * const rig = new Rig(rigFromThree(gltf.scene, mesh.skeleton, gltf.animations));
 */
export function rigFromThree(
  root: Object3D,
  skeleton: Skeleton | SkinnedMesh | null | undefined,
  clips: readonly AnimationClip[],
  options: RigReadOptions = {},
): RigOptions {
  const warn = checkModel(root, options);
  const skin = isSkinnedMesh(skeleton) ? skeleton.skeleton : skeleton;
  if (skin != null && !Array.isArray(skin.bones)) {
    throw new TypeError(mustBe('skeleton', 'a Skeleton, a SkinnedMesh or undefined', skeleton));
  }
  const hierarchy = new Hierarchy(root, skin?.bones);
  const joints = Int32Array.from(skin?.bones ?? hierarchy.objects, (object) => hierarchy.jointOf(object));
  const rig = { ...hierarchy.restPose(), joints, clips: readClips(clips, hierarchy, warn) };
  if (skin == null) return rig;
  const bindMatrix = isSkinnedMesh(skeleton) ? skeleton.bindMatrix : bindMatrixOf(skin, hierarchy, warn);
  const inverseBinds = skin.bones.flatMap((_, bone) => inverseBindOf(skin, bone, bindMatrix).elements);
  return { ...rig, inverseBindMatrices: Float32Array.from(inverseBinds) };
}

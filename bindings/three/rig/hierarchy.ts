// Turns three.js objects into the nodes of a rig, by the rules of Object3D's `updateMatrix` and `updateMatrixWorld`.
import { Matrix4, type Object3D } from 'three';
import type { RigOptions } from '../../animation/index.js';
import { isMesh, isSkinnedMesh } from '../kinds.js';

const NO_PARENT = -1;

/** Whether three.js ignores the object's position, rotation and scale, and uses a matrix that was set. */
export function hasFixedMatrix(object: Object3D): boolean {
  return !object.matrixAutoUpdate || !object.matrixWorldAutoUpdate;
}

/** `root` and what is under it, then the bones outside it with their ancestors. */
function objectsOf(root: Object3D, bones: readonly (Object3D | undefined)[]): Object3D[] {
  const objects = new Set<Object3D>();
  root.traverse((object) => objects.add(object));
  const skins = [...objects].filter(isSkinnedMesh).flatMap(({ skeleton }) => skeleton?.bones ?? []);
  for (const bone of [...bones, ...skins]) {
    for (let object: Object3D | null | undefined = bone; object && !objects.has(object); object = object.parent) {
      objects.add(object);
      if (object.parent === root.parent) break;
    }
  }
  return [...objects];
}

interface Node {
  parent: number;
  /** Before the node's own translation, rotation and scale. */
  matrix?: Matrix4;
  /** Where those come from. Absent: they change nothing. */
  moving?: Object3D;
}

/** The first nodes are `objects`. After them come those that no object stands for. */
export class Hierarchy {
  readonly root: Object3D;
  readonly objects: readonly Object3D[];
  readonly #indices: Map<Object3D, number>;
  /** By object, the node that has its world matrix. */
  readonly #tips: number[];
  readonly #nodes: Node[];
  #origin: number | undefined;

  constructor(root: Object3D, bones: readonly (Object3D | undefined)[] = []) {
    this.root = root;
    this.objects = objectsOf(root, bones);
    this.#indices = new Map(this.objects.map((object, i) => [object, i]));
    this.#nodes = this.objects.map(() => ({ parent: NO_PARENT }));
    // A pivot moves before the rotation and back after it, and the way back takes a node of its own.
    this.#tips = this.objects.map((object, i) =>
      object.pivot && !hasFixedMatrix(object)
        ? this.#nodes.push({ parent: i, matrix: new Matrix4().makeTranslation(object.pivot.clone().negate()) }) - 1
        : i,
    );
    for (const [i, object] of this.objects.entries()) this.#nodes[i] = this.#nodeFor(object);
  }

  /** The node that the object's tracks, masks and turns act on. */
  indexOf(object: Object3D): number | undefined {
    return this.#indices.get(object);
  }

  /** The node that has the object's world matrix. Without an object, one that stays at the origin of `root`'s parent. */
  jointOf(object: Object3D | undefined): number {
    const index = object && this.#indices.get(object);
    if (index !== undefined) return this.#tips[index];
    this.#origin ??= this.#nodes.push({ parent: NO_PARENT }) - 1;
    return this.#origin;
  }

  /** Call it after the last `jointOf`, which may add a node. */
  restPose(): Omit<RigOptions, 'clips'> {
    const nodes = this.#nodes;
    const rotationOf = ({ moving }: Node) =>
      moving?.quaternion.lengthSq() ? moving.quaternion.toArray() : [0, 0, 0, 1];
    return {
      parents: Int32Array.from(nodes, ({ parent }) => parent),
      translations: Float32Array.from(nodes.flatMap(({ moving }) => moving?.position.toArray() ?? [0, 0, 0])),
      rotations: Float32Array.from(nodes.flatMap(rotationOf)),
      scales: Float32Array.from(nodes.flatMap(({ moving }) => moving?.scale.toArray() ?? [1, 1, 1])),
      matrices: nodes.map(({ matrix }) => matrix && Float32Array.from(matrix.elements)),
      weights: this.objects.map((object) => Float32Array.from((isMesh(object) && object.morphTargetInfluences) || [])),
    };
  }

  #nodeFor(object: Object3D): Node {
    if (!object.matrixWorldAutoUpdate)
      return { parent: NO_PARENT, matrix: this.#fromWorld().multiply(object.matrixWorld) };
    const parent = this.#parentOf(object);
    if (!object.matrixAutoUpdate) return { parent, matrix: object.matrix };
    return { parent, matrix: object.pivot ? new Matrix4().makeTranslation(object.pivot) : undefined, moving: object };
  }

  #parentOf({ parent }: Object3D): number {
    if (parent === this.root.parent) return NO_PARENT;
    return parent ? this.jointOf(parent) : this.#nodes.push({ parent: NO_PARENT, matrix: this.#fromWorld() }) - 1;
  }

  /** From the world to the space of `root`'s parent. */
  #fromWorld(): Matrix4 {
    const { parent } = this.root;
    parent?.updateWorldMatrix(true, false);
    return parent ? parent.matrixWorld.clone().invert() : new Matrix4();
  }
}

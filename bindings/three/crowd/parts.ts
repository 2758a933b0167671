// Finds the meshes of a model, and the matrices that each needs.
import { DetachedBindMode, type LOD, Matrix4, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import type { Clip } from '../../animation/index.js';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { hasFlag, isMesh, isSkinnedMesh } from '../kinds.js';
import { type Hierarchy, hasFixedMatrix } from '../rig/hierarchy.js';
import { inverseBindOf } from '../rig/rig-from-three.js';

/**
 * A mesh of the model, with the joints of the crowd's rig that stand for three.js's matrices. A vertex is drawn at
 * `world * inverse(bind) * (the weighted sum of its bones) * position`, or without a skin at `world * position`.
 */
export interface Part {
  source: Mesh;
  /** Has the mesh's morph weights. */
  node: number;
  /** The joint that is the mesh's `matrixWorld`. */
  world: number;
  skin?: {
    /** The joint whose inverse is the mesh's `bindMatrixInverse`. */
    bind: number;
    /** Four for each vertex. */
    joints: Uint16Array;
  };
  isVisible: boolean;
  /** Whether the rest pose mirrors the mesh, which turns its triangles over. */
  isMirrored: boolean;
}

/** The joints of a crowd's rig. Meshes share those that are equal, and bones that move no vertex get none. */
export class JointTable {
  readonly nodes: number[] = [];
  readonly inverseBinds: Matrix4[] = [];
  readonly #indices = new Map<string, number>();

  jointFor(node: number, inverseBind = new Matrix4()): number {
    const key = `${node} ${inverseBind.elements}`;
    let joint = this.#indices.get(key);
    if (joint === undefined) {
      joint = this.nodes.push(node) - 1;
      this.inverseBinds.push(inverseBind);
      this.#indices.set(key, joint);
    }
    return joint;
  }
}

function hasSkin(mesh: Mesh): mesh is SkinnedMesh {
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  return isSkinnedMesh(mesh) && Boolean(mesh.skeleton && skinIndex && skinWeight);
}

function skinJoints(mesh: SkinnedMesh, hierarchy: Hierarchy, table: JointTable, unused: number): Uint16Array {
  const { skeleton, bindMatrix, geometry } = mesh;
  const { position, skinIndex, skinWeight } = geometry.attributes;
  const byBone: number[] = [];
  return Uint16Array.from({ length: 4 * position.count }, (_, at) => {
    const [vertex, slot] = [at >> 2, at & 3];
    if (slot >= skinWeight.itemSize || skinWeight.getComponent(vertex, slot) === 0) return unused;
    const bone = skinIndex.getComponent(vertex, slot);
    if (!(bone >= 0 && bone < skeleton.bones.length)) {
      const cause = `follows bone ${bone}, and the skeleton has ${skeleton.bones.length}`;
      throw new KinevoxError('node-out-of-range', `Vertex ${vertex} of the mesh ${describe(mesh.name)} ${cause}`, {
        index: vertex,
      });
    }
    byBone[bone] ??= table.jointFor(hierarchy.jointOf(skeleton.bones[bone]), inverseBindOf(skeleton, bone, bindMatrix));
    return byBone[bone];
  });
}

function isAtIdentity(object: Object3D): boolean {
  const { position, quaternion, scale } = object;
  return !hasFixedMatrix(object) && new Matrix4().compose(position, quaternion, scale).equals(new Matrix4());
}

/** Of the objects from the mesh up to `root`, without `root`: a model that only serves a crowd may itself be hidden. */
function isShown(object: Object3D, root: Object3D): boolean {
  const { parent, visible } = object;
  if (object === root || parent === null) return true;
  const level = hasFlag(parent, 'isLOD') ? (parent as LOD).levels.findIndex((each) => each.object === object) : -1;
  return (level < 0 ? visible : level === 0) && isShown(parent, root);
}

function isMirrored(object: Object3D, root: Object3D): boolean {
  if (!object.matrixWorldAutoUpdate) return object.matrixWorld.determinant() < 0;
  const { scale, matrix, parent } = object;
  const mirrors = (object.matrixAutoUpdate ? scale.x * scale.y * scale.z : matrix.determinant()) < 0;
  return mirrors !== (object !== root && parent !== null && isMirrored(parent, root));
}

function meshesUnder(root: Object3D, warn: (message: string) => void): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => {
    const geometry: unknown = Reflect.get(object, 'geometry');
    const isInstanced = hasFlag(object, 'isInstancedMesh') || hasFlag(geometry, 'isInstancedBufferGeometry');
    if (!isMesh(object) || isInstanced || hasFlag(object, 'isBatchedMesh')) {
      if (geometry)
        warn(`kinevox: ${describe(object.name)} is left out: a crowd draws no points, lines, sprites or instances`);
    } else if (object.geometry.attributes.position?.count > 0) {
      meshes.push(object);
    }
  });
  return meshes;
}

export function partsOf(
  hierarchy: Hierarchy,
  clips: Clip[],
  table: JointTable,
  warn: (message: string) => void,
): Part[] {
  const { root } = hierarchy;
  const moved = new Set(
    clips.flatMap(({ channels }) => channels.flatMap(({ node, path }) => (path === 'weights' ? [] : node))),
  );
  /** Skinned meshes mostly sit still at their parent's origin, and then all share its joint. */
  const carrierOf = (object: Object3D): Object3D =>
    object !== root && object.parent && isAtIdentity(object) && !moved.has(hierarchy.indexOf(object) ?? -1)
      ? carrierOf(object.parent)
      : object;
  return meshesUnder(root, warn).map((source) => {
    const common = {
      source,
      node: hierarchy.indexOf(source) ?? -1,
      isVisible: isShown(source, root),
      isMirrored: isMirrored(source, root),
    };
    if (!hasSkin(source)) return { ...common, world: table.jointFor(hierarchy.jointOf(source)) };
    const isDetached = source.bindMode === DetachedBindMode;
    const world = table.jointFor(hierarchy.jointOf(isDetached ? source : carrierOf(source)));
    const bind = isDetached ? table.jointFor(hierarchy.jointOf(undefined), source.bindMatrix) : world;
    return { ...common, world, skin: { bind, joints: skinJoints(source, hierarchy, table, world) } };
  });
}

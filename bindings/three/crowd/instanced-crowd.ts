import { type AnimationClip, Group, type InstancedMesh, type Mesh, type Object3D, type Vector3 } from 'three';
import { type Crowd, Rig, type RigReadOptions } from '../../animation/index.js';
import type { Arena } from '../../core/arena.js';
import { describe, expectInteger, expectObject, expectSize, mustBe } from '../../core/arguments.js';
import { KinevoxError, sizeError } from '../../core/errors.js';
import { readClips } from '../rig/clips.js';
import { Hierarchy } from '../rig/hierarchy.js';
import { checkModel } from '../rig/rig-from-three.js';
import { CrowdBounds, expectNoMirror } from './bounds.js';
import { CrowdMesh, morphCountOf, notCloneable, type Shared } from './crowd-mesh.js';
import { hasSkinning } from './glsl-skinning.js';
import { loadNodes, teachMaterial, usesNodes } from './materials.js';
import { MAX_MATRICES, MatrixTexture } from './matrix-texture.js';
import { JointTable, type Part, partsOf } from './parts.js';
import { reachOf } from './reach.js';

/** three.js keeps morph weights in a texture with a row for each instance, and WebGPU allows so many by default. */
const MAX_MORPHING_CHARACTERS = 8192;

const LEFT_OUT =
  'kinevox: this frame lacks a crowd, since the code for WebGPURenderer has not loaded; await crowd.prepare(renderer) first';

export interface InstancedCrowdOptions extends RigReadOptions {
  /** Where the rig and the matrices live. Posing then writes straight into the texture's array, which saves a copy. */
  arena?: Arena;
  /** By clip, whether it repeats. Where it is given, it wins over the `loop` of `update`. */
  loop?: readonly (boolean | undefined)[];
}

function expectRoom(capacity: number, parts: Part[], jointCount: number): void {
  const morphs = parts.some(({ source }) => morphCountOf(source) > 0);
  const most = Math.min(Math.floor(MAX_MATRICES / jointCount), morphs ? MAX_MORPHING_CHARACTERS : Infinity);
  if (capacity <= most) return;
  const model = `a model ${morphs ? 'with morph targets and ' : 'with '}${jointCount} joints`;
  throw sizeError('too-large', `${mustBe('capacity', `at most ${most} for ${model}`, capacity)}; make several crowds`);
}

function warnOfShaders({ source }: Part, warn: (message: string) => void): void {
  for (const material of [source.material].flat()) {
    const shader: unknown = Reflect.get(material, 'vertexShader');
    if (typeof shader !== 'string' || hasSkinning(shader)) continue;
    warn(`kinevox: the mesh ${describe(source.name)} will not move: its shader lacks three.js's skinning chunks`);
  }
}

/**
 * Many animated copies of a model, in one draw for each of its meshes, in `WebGLRenderer` and `WebGPURenderer`.
 *
 * @example
 * const crowd = new InstancedCrowd(gltf.scene, gltf.animations, 1000);
 * scene.add(crowd);
 * crowd.update({ clips, times, placements, loop: true }); // each frame
 */
export class InstancedCrowd extends Group {
  /** Poses the characters. Its clips are numbered as they were given, and its joints are the crowd's own choice. */
  readonly rig: Rig;
  /** The most characters that `update` takes. */
  readonly capacity: number;
  /** The model's objects, by their numbers in masks, turns and `rig.rootMotion`. */
  readonly nodes: readonly Object3D[];
  /** One for each mesh of the model, in the order of `root.traverse`, with that mesh's name and material. */
  readonly meshes: readonly InstancedMesh[];
  readonly #meshes: CrowdMesh[];
  readonly #shared: Shared;
  readonly #radiusFor: (clipCount: number) => number;
  #isDisposed = false;

  /**
   * @param root What you would give an `AnimationMixer`. Its present pose is the rest pose. It need not be in a scene.
   * @throws KinevoxError for a model without meshes, and for bad data, as `Rig` does.
   * @throws RangeError `too-large` for a capacity over the limits.
   */
  constructor(root: Object3D, clips: readonly AnimationClip[], capacity: number, options: InstancedCrowdOptions = {}) {
    super();
    const warn = checkModel(root, options);
    expectSize('capacity', capacity, 1, MAX_MATRICES);
    const { arena, loop = [] } = options;
    if (!Array.isArray(loop)) throw new TypeError(mustBe('loop', 'an array, by clip', loop));
    const hierarchy = new Hierarchy(root);
    const read = readClips(clips, hierarchy, warn).map((clip, i) => ({ ...clip, loop: loop[i] }));
    const table = new JointTable();
    const parts = partsOf(hierarchy, read, table, warn);
    if (parts.length === 0) throw new KinevoxError('no-meshes', `The model ${describe(root.name)} has no mesh to draw`);
    expectRoom(capacity, parts, table.nodes.length);
    for (const part of parts) warnOfShaders(part, warn);

    const rigOptions = {
      ...hierarchy.restPose(),
      joints: Int32Array.from(table.nodes),
      inverseBindMatrices: Float32Array.from(table.inverseBinds.flatMap(({ elements }) => elements)),
      // Clip 0 of a model without any is its rest pose.
      clips: read.length > 0 ? read : [{ channels: [] }],
      arena,
    };
    this.rig = new Rig(rigOptions);
    this.capacity = capacity;
    this.nodes = hierarchy.objects;
    const matrices = new MatrixTexture(capacity * this.rig.jointCount, arena);
    let hasWarned = false;
    const onLeftOut = () => {
      if (!hasWarned) warn(LEFT_OUT);
      hasWarned = true;
    };
    this.#shared = { rig: this.rig, capacity, matrices, bounds: new CrowdBounds(capacity), onLeftOut };
    this.#meshes = parts.map((part) => new CrowdMesh(part, this.#shared));
    this.meshes = this.#meshes;
    this.#radiusFor = reachOf(rigOptions, table, this.#meshes);
    for (const mesh of this.#meshes) this.add(mesh);
  }

  /**
   * Makes the crowd ready for a renderer's very next frame, or for its `compile`. Without it, `WebGPURenderer` draws
   * the first crowd of a page a moment late, with a warning, because the code for that renderer is loaded on demand.
   * @throws KinevoxError `three-too-old` for a `WebGPURenderer` before r186.
   */
  async prepare(renderer: object): Promise<void> {
    expectObject('renderer', renderer);
    for (const mesh of this.#meshes) {
      for (const material of [mesh.material].flat()) {
        mesh.isSkinnedMesh = !usesNodes(renderer, material);
        if (!mesh.isSkinnedMesh) await loadNodes();
        teachMaterial(renderer, material);
      }
    }
  }

  /**
   * Poses the characters that the next frames draw, as many as `crowd.clips` holds.
   * @throws RangeError, before anything changes, for more characters than the capacity, for a placement that mirrors,
   * and as `rig.pose` does.
   */
  update(crowd: Crowd): void {
    if (this.#isDisposed) throw new KinevoxError('destroyed', 'This InstancedCrowd is used after dispose()');
    expectObject('crowd', crowd);
    const { matrices, bounds } = this.#shared;
    const { placements, blend } = crowd;
    const count = crowd.clips?.length;
    if (count > this.capacity) {
      throw sizeError('too-large', mustBe('clips.length', `at most the capacity, ${this.capacity}`, count));
    }
    if (placements) expectNoMirror(placements, count);
    matrices.keepEarlier();
    this.rig.pose(crowd, matrices.poses);
    matrices.upload(count * this.rig.jointCount);
    bounds.update(
      count,
      this.#radiusFor(1 + (Array.isArray(blend) ? blend.length : Number(blend !== undefined))),
      placements,
    );
    for (const mesh of this.#meshes) mesh.show(crowd);
  }

  /**
   * Where the last `update` put a vertex: in the crowd's own space, which stands for that of `root`'s parent.
   * @param mesh A mesh of the model, one of `meshes`, or its index there.
   */
  getVertexPosition(mesh: Mesh | number, character: number, vertex: number, target: Vector3): Vector3 {
    const drawn = this.#meshes.find((each, i) => mesh === i || mesh === each || mesh === each.part.source);
    if (drawn === undefined)
      throw new RangeError(mustBe('mesh', 'a mesh of the model or of the crowd, or its index', mesh));
    if (drawn.characters === 0) throw new RangeError('The crowd has no characters: call update first');
    expectInteger('character', character, 0, drawn.characters - 1);
    expectInteger('vertex', vertex, 0, drawn.geometry.attributes.position.count - 1);
    return drawn.placerFor(character)(vertex, target);
  }

  /**
   * A crowd has no copy, since it shows only what `update` gives it. Make another from the same model.
   * @throws KinevoxError `not-cloneable`, always, and so does the `clone` of any object above the crowd.
   */
  override clone(): never {
    throw notCloneable();
  }

  /** Frees the crowd's textures and geometry, and takes it out of its parent. The model and its materials stay usable. */
  override dispose(): void {
    this.#isDisposed = true;
    this.removeFromParent();
    this.#shared.matrices.dispose();
    for (const mesh of this.#meshes) {
      this.remove(mesh);
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.dispatchEvent({ type: 'dispose' });
  }
}

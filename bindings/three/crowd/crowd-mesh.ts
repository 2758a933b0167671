import {
  BufferAttribute,
  BufferGeometry,
  type Camera,
  DataTexture,
  FloatType,
  type InstancedBufferGeometry,
  InstancedMesh,
  type Intersection,
  type Material,
  Matrix4,
  Mesh,
  type Raycaster,
  REVISION,
  RedFormat,
  type Scene,
  Vector3,
} from 'three';
import type { Crowd, Rig } from '../../animation/index.js';
import { KinevoxError } from '../../core/errors.js';
import { hasFlag } from '../kinds.js';
import type { CrowdBounds } from './bounds.js';
import { crowdGeometry } from './geometry.js';
import { teachMaterial, usesNodes } from './materials.js';
import type { MatrixTexture } from './matrix-texture.js';
import type { Part } from './parts.js';
import { vertexPlacer } from './vertices.js';

/** What all meshes of a crowd share. */
export interface Shared {
  rig: Rig;
  capacity: number;
  matrices: MatrixTexture;
  bounds: CrowdBounds;
  /** Called when a frame lacks characters, because the code for its renderer has not loaded. */
  onLeftOut(): void;
}

export function morphCountOf({ geometry: { morphAttributes } }: Mesh): number {
  return (morphAttributes.position ?? morphAttributes.normal ?? morphAttributes.color ?? []).length;
}

export function notCloneable(): KinevoxError {
  const advice = 'Make another from the same model, or take it out of the scene that you clone';
  return new KinevoxError('not-cloneable', `An InstancedCrowd and its meshes cannot be cloned. ${advice}`);
}

/** Draws one mesh of the model for all characters. Its instance matrices stay the identity. */
export class CrowdMesh extends InstancedMesh<InstancedBufferGeometry> {
  readonly part: Part;
  // With these four, WebGLRenderer skins the mesh. WebGPURenderer would skin all instances alike, so there it is not skinned.
  isSkinnedMesh = true;
  readonly skeleton: MatrixTexture;
  readonly bindMatrix = new Matrix4();
  readonly bindMatrixInverse = new Matrix4();
  readonly #shared: Shared;
  #characters = 0;
  /** `rows` is `morphTexture`: for each character, 1 for the mesh itself and then each target's weight. */
  readonly #morphs: { count: number; weights: Float32Array; rows: Float32Array } | undefined;

  constructor(part: Part, shared: Shared) {
    const { source } = part;
    const { rig, capacity, matrices, bounds } = shared;
    super(crowdGeometry(part, rig.jointCount, capacity), source.material, Math.max(2, capacity));
    this.part = part;
    this.#shared = shared;
    this.skeleton = matrices;
    this.count = 0;
    this.visible = part.isVisible;
    this.layers.mask = source.layers.mask;
    const { name, castShadow, receiveShadow, renderOrder, frustumCulled, customDepthMaterial, customDistanceMaterial } =
      source;
    Object.assign(this, {
      name,
      castShadow,
      receiveShadow,
      renderOrder,
      frustumCulled,
      customDepthMaterial,
      customDistanceMaterial,
    });
    this.boundingBox = bounds.box;
    this.boundingSphere = bounds.sphere;

    const count = morphCountOf(source);
    if (count === 0) return;
    const rows = new Float32Array((count + 1) * capacity).map((_, at) => Number(at % (count + 1) === 0));
    this.#morphs = { count, rows, weights: new Float32Array(rig.morphCounts[part.node] * capacity) };
    this.morphTexture = new DataTexture(rows, count + 1, capacity, RedFormat, FloatType);
    this.morphTexture.needsUpdate = true;
  }

  /** Call it once the rig has posed `crowd`, and so checked it. */
  show(crowd: Crowd): void {
    this.#characters = crowd.clips.length;
    this.count = this.#characters;
    const { rig } = this.#shared;
    const given = rig.morphCounts[this.part.node];
    if (this.#morphs === undefined || this.morphTexture === null || given === 0) return;
    const { count, weights, rows } = this.#morphs;
    rig.morphWeights(crowd, this.part.node, weights);
    for (let character = 0; character < this.#characters; character++) {
      for (let i = 0; i < Math.min(count, given); i++) {
        rows[character * (count + 1) + 1 + i] = weights[character * given + i];
      }
    }
    this.morphTexture.needsUpdate = true;
  }

  get characters(): number {
    return this.#characters;
  }

  placerFor(character: number): (vertex: number, target: Vector3) => Vector3 {
    const { rig, matrices } = this.#shared;
    const { count = 0, rows } = this.#morphs ?? {};
    return vertexPlacer(this.geometry, this.part, {
      matrices: matrices.poses.subarray(16 * rig.jointCount * character),
      weights: rows?.subarray(character * (count + 1) + 1) ?? [],
    });
  }

  // Materials are taught as they are used, so that shadows, `overrideMaterial` and a material set later all work.
  override onBeforeRender(
    renderer: unknown,
    scene: Scene,
    _camera: Camera,
    _geometry: BufferGeometry,
    material: Material,
  ): void {
    this.#beforeDraw(renderer, material, scene.overrideMaterial);
  }

  override onBeforeShadow(
    renderer: unknown,
    ...[, , , , depthMaterial]: [unknown, Camera, Camera, BufferGeometry, Material, unknown]
  ): void {
    // WebGPURenderer's shadow material borrows the nodes of the mesh's own, and `onBeforeRender` follows.
    if (!usesNodes(renderer)) this.#beforeDraw(renderer, depthMaterial);
  }

  #beforeDraw(renderer: unknown, material: Material, override?: Material | null): void {
    this.isSkinnedMesh = !usesNodes(renderer, material);
    this.count = teachMaterial(renderer, material, override) ? this.#characters : 0;
    if (this.count < this.#characters) this.#shared.onLeftOut();
    this.geometry.instanceCount = this.count;
    // Before r188, WebGPURenderer draws the geometry's count, and compiles a shader for instances only if the mesh's is over 1.
    if (hasFlag(renderer, 'isWebGPURenderer') && Number.parseInt(REVISION, 10) < 188)
      this.count = this.instanceMatrix.count;
  }

  override clone(): never {
    throw notCloneable();
  }

  /** The crowd keeps both up to date. */
  override computeBoundingBox(): void {
    this.boundingBox = this.#shared.bounds.box;
  }

  override computeBoundingSphere(): void {
    this.boundingSphere = this.#shared.bounds.sphere;
  }

  /** Meets the characters as they are posed. A hit's `instanceId` is the character. */
  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    const ray = raycaster.ray.clone().applyMatrix4(this.matrixWorld.clone().invert());
    const near = this.#shared.bounds.near(ray, this.#characters);
    if (near.length === 0) return;
    const { attributes, index, groups, drawRange } = this.geometry;
    const position = new BufferAttribute(new Float32Array(3 * attributes.position.count), 3);
    const geometry = Object.assign(new BufferGeometry(), {
      index,
      groups,
      drawRange,
      boundingSphere: this.#shared.bounds.sphere,
    });
    for (const name of ['uv', 'uv1']) if (attributes[name]) geometry.setAttribute(name, attributes[name]);
    const posed = new Mesh(geometry.setAttribute('position', position), this.material);
    posed.matrixWorld = this.matrixWorld;
    const point = new Vector3();
    for (const character of near) {
      const place = this.placerFor(character);
      for (let vertex = 0; vertex < position.count; vertex++) place(vertex, point).toArray(position.array, 3 * vertex);
      geometry.computeBoundingBox();
      const found: Intersection[] = [];
      posed.raycast(raycaster, found);
      for (const hit of found) hits.push({ ...hit, object: this, instanceId: character });
    }
  }
}

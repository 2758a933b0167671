// World matrices for tracks, environment pieces and prefabs. They have an image of their own, made on first use, since
// frames need none of it.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Arena } from '../../core/arena.js';
import { mustBe, outTooSmall } from '../../core/arguments.js';
import type { CurrentBases } from '../bases.js';
import type { EnvironmentStatement, Piece } from '../load/environment.js';
import type { Model, Prefab } from '../load/model.js';
import { pieceNode } from '../load/static-pose.js';
import { MATRIX_FLOATS, writeMatrices } from './frames.js';
import { type Compiled, ImageBuilder } from './image-builder.js';

/** The name of a track, or an entry of a beatmap's `environment` or `prefabs`. */
export type SceneryTarget = string | EnvironmentStatement | Prefab;

export class Scenery {
  #compiled: (Compiled & { nodes: Map<SceneryTarget, number> }) | undefined;
  #list = new Int32Array(0);

  constructor(
    readonly model: Model,
    readonly pieces: readonly Piece[],
    readonly bases: CurrentBases,
    readonly arena: Arena | undefined,
  ) {}

  matrices(targets: readonly SceneryTarget[], clock: number): Float32Array<ArrayBuffer>;
  matrices(targets: readonly SceneryTarget[], clock: number, out?: Float32Array): Float32Array;
  matrices(targets: readonly SceneryTarget[], clock: number, out?: Float32Array): Float32Array {
    const floats = targets.length * MATRIX_FLOATS;
    if (out !== undefined && out.length < floats) {
      throw outTooSmall(out.length, floats, { index: Math.floor(out.length / MATRIX_FLOATS) });
    }
    this.#compiled ??= this.#compile();
    if (this.#list.length !== targets.length) this.#list = new Int32Array(targets.length);
    for (let index = 0; index < targets.length; index++) {
      const node = this.#compiled.nodes.get(targets[index]);
      if (node === undefined) {
        throw new RangeError(
          mustBe(`targets[${index}]`, 'a track, environment statement or prefab of this beatmap', targets[index]),
        );
      }
      this.#list[index] = node;
    }
    return writeMatrices(this.#compiled, this.#list, clock, out?.subarray(0, floats) ?? new Float32Array(floats));
  }

  #compile() {
    const { tracks, timeline } = this.model;
    const count = tracks.size + this.pieces.length + timeline.prefabs.size;
    const builder = new ImageBuilder(this.model, count * (layout.NODE_BYTES + layout.SPAN_BYTES));
    const nodes = new Map<SceneryTarget, number>();
    for (const [name, track] of tracks) nodes.set(name, builder.node(pieceNode([track], {})));
    for (const { statement, node } of this.pieces) nodes.set(statement, builder.node(node));
    for (const [prefab, node] of timeline.prefabs) nodes.set(prefab, builder.node(node));
    return { ...builder.finish({ objects: 0, groups: 0, requests: 0 }, this.bases, this.arena), nodes };
  }
}

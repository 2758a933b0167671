import { PacketReader, writeVelocityPackets } from 'kinevox/packets';
import type { Grid, GridInstance, Vector, VoxelScene } from 'kinevox/voxel';
import { axesFor, movedAlong } from './viewpoint.js';

const PIECES = 12;
const PROTOCOL = 773;
// Minecraft's units: velocities are in blocks per tick.
const TICKS_PER_SECOND = 20;
const GRAVITY = 0.08;
const LIFE_TICKS = 44;

const DEBRIS_LAYER = 2 ** 31;
/** Pictures show the debris, but tools and feet pass through it. */
export const SOLID_LAYERS = { layers: DEBRIS_LAYER - 1 };

/**
 * Pieces that fly out of a dug hole, instances of one voxel. Their velocities travel as a game's do: written as
 * Set Entity Velocity packets, and then read from that stream.
 */
export class Debris {
  packetCount = 0;
  readonly #scene: VoxelScene;
  readonly #axes: number[][];
  readonly #reader = new PacketReader({ protocol: PROTOCOL });
  // Four numbers for each piece, as `setPoses` takes them.
  readonly #velocities = new Float64Array(4 * PIECES);
  readonly #positions = new Float64Array(4 * PIECES);
  readonly #rotations = new Float64Array(4 * PIECES);
  readonly #voxelSizes = new Float64Array(4 * PIECES);
  #flight?: { voxel: Grid; pieces: GridInstance[]; size: number; age: number };

  constructor(scene: VoxelScene, up: Vector) {
    this.#scene = scene;
    this.#axes = axesFor(up);
  }

  /** Throws pieces of a world size from a world point. The `storage` of their source spares the GPU a new shader. */
  burst(origin: number[], color: number, size: number, storage: Grid['storage']): void {
    this.clear();
    const voxel = this.#scene.addGrid({ vsid: 1, poolDims: [1, 1, 1], storage });
    voxel.setVoxels(Int32Array.of(0, 0, 0), Uint32Array.of(color));
    voxel.layers = 0;
    const pieces = Array.from({ length: PIECES }, () => this.#scene.addInstance(voxel));
    const thrown = pieces.flatMap((_, id) => {
      const [angle, speed] = [(2 * Math.PI * id) / PIECES, 0.1 + Math.random() * 0.35];
      return [Math.cos(angle) * speed, 1 + Math.random() * 0.7, Math.sin(angle) * speed];
    });
    const ids = Int32Array.from(pieces.keys());
    const packets = writeVelocityPackets(ids, Float64Array.from(thrown), { protocol: PROTOCOL });

    const { count, entityId, vector } = this.#reader.push(packets);
    for (let row = 0; row < count; row++) {
      // Minecraft's up is y.
      const [x, up, y] = vector.subarray(3 * row, 3 * row + 3);
      this.#velocities.set(movedAlong(this.#axes, [0, 0, 0], [x, y, up]), 4 * entityId[row]);
      this.#positions.set(origin, 4 * entityId[row]);
      pieces[entityId[row]].layers = DEBRIS_LAYER;
    }
    this.packetCount += count;
    this.#flight = { voxel, pieces, size, age: 0 };
    this.advance(0);
  }

  /** Takes the pieces out of the scene. */
  clear(): void {
    if (this.#flight) this.#scene.removeGrid(this.#flight.voxel);
    this.#flight = undefined;
  }

  advance(seconds: number): void {
    const ticks = seconds * TICKS_PER_SECOND;
    if (!this.#flight || this.#flight.age + ticks >= LIFE_TICKS) {
      this.clear();
      return;
    }
    this.#flight.age += ticks;
    const { pieces, size, age } = this.#flight;
    const [positions, rotations, voxelSizes] = [this.#positions, this.#rotations, this.#voxelSizes];
    for (let at = 0; at < 4 * PIECES; at += 4) {
      for (const [axis, up] of this.#axes[2].entries()) {
        this.#velocities[at + axis] -= GRAVITY * up * ticks;
        positions[at + axis] += this.#velocities[at + axis] * ticks * size;
      }
      const turn = at + age * 0.12;
      rotations.set([Math.sin(turn) * Math.cos(at), Math.sin(turn) * Math.sin(at), 0, Math.cos(turn)], at);
      voxelSizes[at] = size * (1.2 - (age / LIFE_TICKS) ** 4);
    }
    this.#scene.setPoses(pieces, { positions, rotations, voxelSizes });
  }
}

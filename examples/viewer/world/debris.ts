import { PacketReader, writeVelocityPackets } from 'kinevox/packets';
import type { Grid, GridInstance, VoxelScene } from 'kinevox/voxel';

const PIECES = 12;
const PROTOCOL = 773;
// Minecraft's units: velocities are in blocks per tick.
const TICKS_PER_SECOND = 20;
const GRAVITY = 0.08;
const LIFE_TICKS = 44;

/** Pictures show this layer, and tools pass through it. */
export const DEBRIS_LAYER = 2;

/**
 * Pieces that fly out of a dug hole, instances of one voxel. Their velocities travel as a game's do: written as
 * Set Entity Velocity packets, and then read from that stream.
 */
export class Debris {
  packetCount = 0;
  readonly #scene: VoxelScene;
  readonly #upZ: number;
  readonly #voxel: Grid;
  readonly #pieces: GridInstance[];
  readonly #reader = new PacketReader({ protocol: PROTOCOL });
  // Four numbers for each piece, as `setPoses` takes them.
  readonly #velocities = new Float64Array(4 * PIECES);
  readonly #positions = new Float64Array(4 * PIECES);
  readonly #rotations = new Float64Array(4 * PIECES);
  readonly #voxelSizes = new Float64Array(4 * PIECES);
  #age = LIFE_TICKS;
  #size = 1;

  constructor(scene: VoxelScene, upZ: number) {
    this.#scene = scene;
    this.#upZ = upZ;
    this.#voxel = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1], storage: 'sparse' });
    this.#pieces = Array.from({ length: PIECES }, () => scene.addInstance(this.#voxel));
    for (const each of [this.#voxel, ...this.#pieces]) each.layers = 0;
  }

  get isFlying(): boolean {
    return this.#age < LIFE_TICKS;
  }

  /** Throws pieces of `size` voxels from a world point. */
  burst(origin: number[], color: number, size: number): void {
    const thrown = this.#pieces.flatMap((_, id) => {
      const [angle, speed] = [(2 * Math.PI * id) / PIECES, 0.1 + Math.random() * 0.35];
      return [Math.cos(angle) * speed, 1 + Math.random() * 0.7, Math.sin(angle) * speed];
    });
    const ids = Int32Array.from(this.#pieces.keys());
    const packets = writeVelocityPackets(ids, Float64Array.from(thrown), { protocol: PROTOCOL });

    const { count, entityId, vector } = this.#reader.push(packets);
    for (let row = 0; row < count; row++) {
      // Minecraft's up is y.
      const [x, up, y] = vector.subarray(3 * row, 3 * row + 3);
      this.#velocities.set([x, y, up * this.#upZ], 4 * entityId[row]);
      this.#positions.set(origin, 4 * entityId[row]);
      this.#pieces[entityId[row]].layers = DEBRIS_LAYER;
    }
    this.#voxel.setVoxels(Int32Array.of(0, 0, 0), Uint32Array.of(color));
    this.packetCount += count;
    this.#size = size;
    this.#age = 0;
    this.advance(0);
  }

  advance(seconds: number): void {
    const ticks = seconds * TICKS_PER_SECOND;
    this.#age += ticks;
    if (!this.isFlying) {
      for (const piece of this.#pieces) piece.layers = 0;
      return;
    }
    const [positions, rotations, voxelSizes] = [this.#positions, this.#rotations, this.#voxelSizes];
    for (let at = 0; at < 4 * PIECES; at += 4) {
      this.#velocities[at + 2] -= GRAVITY * this.#upZ * ticks;
      for (let axis = 0; axis < 3; axis++) positions[at + axis] += this.#velocities[at + axis] * ticks * this.#size;
      const turn = at + this.#age * 0.12;
      rotations.set([Math.sin(turn) * Math.cos(at), Math.sin(turn) * Math.sin(at), 0, Math.cos(turn)], at);
      voxelSizes[at] = this.#size * (1.2 - (this.#age / LIFE_TICKS) ** 4);
    }
    this.#scene.setPoses(this.#pieces, { positions, rotations, voxelSizes });
  }
}

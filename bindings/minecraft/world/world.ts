import { expectFunction, expectObject } from '../../core/arguments.js';
import type { Selected } from '../../packets/index.js';
import type { VoxelScene } from '../../voxel/index.js';
import { bytesOf, type Column } from '../blocks/column.js';
import { Decoder, type OnError, selectedOf } from '../packets/decoder.js';
import { expectHeights, type Heights, OVERWORLD } from '../packets/dimensions.js';
import { dialectOf, selectionOf } from '../packets/protocols.js';
import { type BlockColors, checkedColors, looksOf } from '../tables/looks.js';
import { Draft } from './draft.js';
import { getBlocks } from './get-blocks.js';
import { Scenery } from './scenery.js';

/** What a `MinecraftWorld` is made with. */
export interface WorldOptions {
  /** A number from 767 to 777, or a release such as `'1.21.11'`. */
  protocol: number | string;
  /** For the blocks of mods, and for other looks. A block keeps its layer, glow and opacity. */
  colors?: BlockColors;
  /** The lowest y and the height, for a stream that begins after the packets that say them. Default: -64 and 384. */
  minY?: number;
  height?: number;
}

/** @internal */
export function checkedHeights({ minY = OVERWORLD.minY, height = OVERWORLD.height }: Partial<Heights>): Heights {
  expectHeights({ minY, height });
  return { minY, height };
}

/**
 * The blocks that a client knows, from the packets that the server sends it.
 *
 * @example
 * const world = new MinecraftWorld({ protocol: '1.21.11' });
 * const reader = new PacketReader({ protocol: '1.21.11', state: 'login', select: world.select });
 * socket.on('data', (bytes) => world.apply(reader.push(bytes)));
 */
export class MinecraftWorld {
  /** The protocol's number, also where a release was given. */
  readonly protocol: number;
  /** The ids of the packets that `apply` needs: a reader's option `select`. */
  readonly select: { play: number[]; configuration: number[] };
  readonly #decoder: Decoder;
  readonly #colors: Map<number, number>;
  readonly #columns = new Map<number, Column>();
  #bytes = 0;
  #scenery: Scenery | undefined;

  /** @throws RangeError if the protocol is unknown, with a list of the known ones. */
  constructor(options: WorldOptions) {
    expectObject('options', options);
    const dialect = dialectOf(options.protocol);
    this.protocol = dialect.number;
    this.select = selectionOf(dialect);
    this.#decoder = new Decoder(dialect, checkedHeights(options));
    this.#colors = checkedColors(options.colors);
  }

  /**
   * The blocks as whole cubes, in the game's coordinates, so that a hit's `cell` is a block. Layer 1 has those that
   * stop a body, and layer 2 the other ones that are drawn. It is built when it is first read, and from then on follows
   * the world. Add grids of your own as you like, and leave the world's as they are.
   *
   * @throws RangeError `too-large` if the chunks lie in too many far places.
   */
  get scene(): VoxelScene {
    if (this.#scenery === undefined) {
      const scenery = new Scenery(looksOf(this.protocol, this.#colors));
      scenery.expectRoom(this.#columns.values(), true);
      for (const column of this.#columns.values()) scenery.replace(undefined, column);
      this.#scenery = scenery;
    }
    return this.#scenery.scene;
  }

  /** The x and z of each loaded chunk. Its first block lies at 16 times these. */
  chunks(): [x: number, z: number][] {
    return Array.from(this.#columns.values(), ({ x, z }) => [x, z]);
  }

  /**
   * Follows a batch from a reader that was given `select`. Other selected packets are passed over.
   *
   * @param onError Gets the error of each malformed packet, which is then left out while the others apply.
   * @throws KinevoxError for a malformed packet, with its row as `index`, and RangeError `too-large` for a world past
   * its limits. Nothing of the batch is then applied.
   */
  apply(batch: { selected: Selected }, onError?: OnError): void {
    const selected = selectedOf(batch);
    if (onError !== undefined) expectFunction('onError', onError);
    if (selected.count === 0) return;
    const { setting } = this.#decoder;
    const draft = new Draft(this.#columns);
    let columns: ReadonlyMap<number, Column | undefined>;
    try {
      for (let row = 0; row < selected.count; row++) this.#decoder.read(selected, row, draft, onError);
      columns = draft.finish(this.#bytes);
      this.expectRoom(columns.values(), draft.isCleared);
    } catch (error) {
      this.#decoder.setting = setting;
      throw error;
    }
    if (draft.isCleared) for (const key of this.#columns.keys()) this.put(key, undefined);
    for (const [key, column] of columns) this.put(key, column);
  }

  /**
   * The state of each block, given as x, y, z. It is -1 where no chunk is loaded, and 0, air, above and below a chunk.
   * Returns the filled part of `out`, or a new array.
   *
   * @throws RangeError if `out` is too small.
   * @example
   * const [ground, feet] = world.getBlocks(Int32Array.of(10, 63, -4, 10, 64, -4));
   */
  getBlocks<Memory extends ArrayBufferLike = ArrayBuffer>(
    xyz: Int32Array,
    out?: Int32Array<Memory>,
  ): Int32Array<Memory> {
    return getBlocks(this.#columns, xyz, out) as Int32Array<Memory>;
  }

  /** @internal */
  get columns(): ReadonlyMap<number, Column> {
    return this.#columns;
  }

  /** @internal */
  expectRoom(columns: Iterable<Column | undefined>, isAlone: boolean): void {
    this.#scenery?.expectRoom(columns, isAlone);
  }

  /** Returns whether anything changed. @internal */
  put(key: number, column: Column | undefined): boolean {
    const old = this.#columns.get(key);
    if (column === old) return false;
    this.#scenery?.replace(old, column);
    this.#bytes += bytesOf(column) - bytesOf(old);
    if (column === undefined) this.#columns.delete(key);
    else this.#columns.set(key, column);
    return true;
  }
}

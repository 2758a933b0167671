// A tree over the boxes of a scene, so that a ray or a body is tested against few of them however many there are. It lies
// in the scene's heap. This class hands out its rows, and the kernels keep its branches.
import {
  DETACHED,
  ENTRY_BYTES,
  NO_BOX,
  NO_NODE,
  NODE_BYTES,
  NODE_HEIGHT,
  NODE_LAYERS,
  ROW_BYTES,
  ROW_IS_CHANGED,
  ROW_NEXT_CHANGED,
  ROW_NEXT_FILLED,
  ROW_NODES,
  ROW_STATE,
  TREE_BRANCHES,
  TREE_END,
  TREE_FIRST_CHANGED,
  TREE_FREE_BRANCH,
  TREE_ROOM,
  TREE_ROOT,
  TREE_ROWS,
} from '../../../assembly/voxel/boxes/layout.js';
import type { Heap } from '../../core/heap.js';
import type { RangeSet } from '../storage/range-set.js';
import type { SceneState } from '../storage/scene-state.js';
import { boxKernels } from './kernel.js';

const LEAST_ROOM = 8;

/** Every member but `reserve` takes it that there is room for a box. */
export class BoxTree {
  /** The boxes in use lie below this number, with gaps between them. */
  end = 0;
  /** Each collects the boxes whose numbers, leaf or branch have changed, as far as `reportChanges` has told them. */
  readonly watchers = new Set<RangeSet>();
  readonly #state: SceneState;
  #room = 0;
  #freeBoxes: number[] = [];
  #firstFilled = NO_BOX;
  #filledCount = 0;

  constructor(state: SceneState) {
    this.#state = state;
  }

  /** This and every address hold until the scene moves to another heap, as `reserve` and `allocate` may make it. */
  get heap(): Heap {
    return this.#state.heap;
  }

  get address(): number {
    return this.#state.boxesAt;
  }

  get count(): number {
    return this.end - this.#freeBoxes.length;
  }

  get root(): number {
    return this.#read(this.address + TREE_ROOT);
  }

  get height(): number {
    return this.root === NO_NODE ? 0 : this.#read(this.nodeAt(this.root) + NODE_HEIGHT);
  }

  boxAt(box: number): number {
    return this.address + TREE_ROWS + box * ROW_BYTES;
  }

  nodeAt(node: number): number {
    return this.boxAt(node >> 1) + ROW_NODES + (node & 1) * NODE_BYTES;
  }

  /** @throws RangeError with code `scene-too-large`, and changes nothing. */
  reserve(boxes: number): void {
    const before = this.#room;
    if (boxes <= before) return;
    const room = Math.max(boxes, Math.ceil(1.5 * before), LEAST_ROOM);
    this.#state.reserveBoxes((TREE_ROWS + room * (ROW_BYTES + ENTRY_BYTES)) / 4);
    this.#room = room;
    this.#write(this.address + TREE_ROOM, room);
    // The new rows start where the entries were.
    this.heap.u8.fill(0, this.boxAt(before), this.boxAt(before) + before * ENTRY_BYTES);
    if (before > 0) return;
    this.#write(this.address + TREE_FIRST_CHANGED, NO_BOX);
    this.clear();
  }

  /** A box to fill, and then to `place`. */
  allocate(): number {
    this.reserve(this.count + 1);
    const box = this.#freeBoxes.pop() ?? this.end++;
    this.#write(this.address + TREE_END, this.end);
    this.#write(this.boxAt(box) + ROW_STATE, DETACHED);
    return box;
  }

  /** Hands a box that was filled to the next `update`, once. */
  place(box: number, layers: number): void {
    const { i32 } = this.heap;
    const row = this.boxAt(box);
    i32[(row + ROW_NODES + NODE_LAYERS) >> 2] = layers;
    i32[(row + ROW_NEXT_FILLED) >> 2] = this.#firstFilled;
    this.#firstFilled = box;
    this.#filledCount++;
  }

  update(): void {
    if (this.#filledCount === 0) return;
    boxKernels(this.heap).updateTree(this.address, this.#firstFilled, this.#filledCount, this.count);
    this.#firstFilled = NO_BOX;
    this.#filledCount = 0;
  }

  /** Not between `allocate` or `place` and `update`. */
  remove(box: number): void {
    boxKernels(this.heap).removeBox(this.address, box);
    this.#freeBoxes.push(box);
  }

  /** Forgets all boxes. */
  clear(): void {
    this.end = 0;
    this.#freeBoxes = [];
    this.#write(this.address + TREE_ROOT, NO_NODE);
    this.#write(this.address + TREE_FREE_BRANCH, NO_NODE);
    this.#write(this.address + TREE_BRANCHES, 0);
  }

  /** For a change of a box's numbers that moves nothing. */
  touch(box: number): void {
    for (const watcher of this.watchers) watcher.add(box, box + 1);
  }

  reportChanges(): void {
    const changed: number[] = [];
    let box = this.#read(this.address + TREE_FIRST_CHANGED);
    for (; box !== NO_BOX; box = this.#read(this.boxAt(box) + ROW_NEXT_CHANGED)) {
      this.#write(this.boxAt(box) + ROW_IS_CHANGED, 0);
      changed.push(box);
    }
    this.#write(this.address + TREE_FIRST_CHANGED, NO_BOX);
    // In order, neighbours make one range.
    for (const each of new Int32Array(changed).sort()) this.touch(each);
  }

  #read(address: number): number {
    return this.heap.i32[address >> 2];
  }

  #write(address: number, value: number): void {
    this.heap.i32[address >> 2] = value;
  }
}

// Moves a block of bodies, by one rule and in one of two ways. Most are small, and come near one grid that lies square
// to the world: patch/ moves those on a bitmap of the voxels around them. contacts/ sweeps the others through the scene.
import { BOX_GRID_ID, NO_BOX, NO_NODE, NODE_HIGH, NODE_LOW, NODE_LOWER, NODE_UPPER } from '../../boxes/layout';
import { isLeaf, isSeen, linkOf, nodeAt, rowAt, topOf } from '../../boxes/nodes';
import { enqueue, loadZ, storeThree, storeXYZ } from '../../query/lanes';
import { slideBody } from './contacts/slide';
import { ignoredBy, MAX, MIN, NO_ID, numbersOf, positionOf, WANTED_MOVE } from './job';
import {
  BATCH_BODIES,
  GROUNDS,
  JOB_IGNORES,
  JOB_LAYERS,
  JOB_STEP_HEIGHT,
  JOB_TREE,
  JOB_UP,
  NORMALS,
  STUCK,
  WAITING,
} from './layout';
import { moveOnPatches } from './patch/passes';

const SEVERAL_BOXES: i32 = -2;

// Queues of the indices of bodies.
const QUEUE_BYTES = 4 * (BATCH_BODIES + 1);
const UNSORTED = memory.data(QUEUE_BYTES, 4);
const SAME_BOX = memory.data(QUEUE_BYTES, 4);
const LEFT_OVER = memory.data(QUEUE_BYTES, 4);
/** By the index within the batch. */
const SOLE_BOXES = memory.data(4 * BATCH_BODIES, 4);
/** The corners of all that a body may touch, as a node has them. */
const REACH = memory.data(48, 16);

// @inline
function findReach(numbers: usize): void {
  const zero = f64x2.splat(0);
  const step = v128.load64_splat(JOB_STEP_HEIGHT);
  const upXY = f64x2.mul(v128.load(JOB_UP), step);
  const upZ = f64x2.mul(loadZ(JOB_UP), step);
  const moveXY = v128.load(numbers, WANTED_MOVE);
  const moveZ = loadZ(numbers + WANTED_MOVE);
  const backXY = f64x2.add(f64x2.pmin(moveXY, zero), f64x2.pmin(upXY, zero));
  const backZ = f64x2.add(f64x2.pmin(moveZ, zero), f64x2.pmin(upZ, zero));
  const aheadXY = f64x2.add(f64x2.pmax(moveXY, zero), f64x2.pmax(upXY, zero));
  const aheadZ = f64x2.add(f64x2.pmax(moveZ, zero), f64x2.pmax(upZ, zero));
  storeXYZ(REACH + NODE_LOW, f64x2.add(v128.load(numbers, MIN), backXY), f64x2.add(loadZ(numbers + MIN), backZ));
  storeXYZ(REACH + NODE_HIGH, f64x2.add(v128.load(numbers, MAX), aheadXY), f64x2.add(loadZ(numbers + MAX), aheadZ));
}

// @inline
function isInReach(at: usize): bool {
  const lowXY = f64x2.pmax(v128.load(at, NODE_LOW), v128.load(REACH, NODE_LOW));
  const highXY = f64x2.pmin(v128.load(at, NODE_HIGH), v128.load(REACH, NODE_HIGH));
  const lowZ = f64x2.pmax(loadZ(at + NODE_LOW), loadZ(REACH + NODE_LOW));
  const highZ = f64x2.pmin(loadZ(at + NODE_HIGH), loadZ(REACH + NODE_HIGH));
  return i64x2.all_true(v128.and(f64x2.le(lowXY, highXY), f64x2.le(lowZ, highZ)));
}

/** The only box in reach at or below a node, NO_BOX, or SEVERAL_BOXES. */
function soleBox(tree: usize, node: i32, ignored: i32): i32 {
  if (!isSeen(tree, node, load<i32>(JOB_LAYERS)) || !isInReach(nodeAt(tree, node))) return NO_BOX;
  if (isLeaf(node)) return load<f64>(rowAt(tree, node >> 1), 8 * BOX_GRID_ID) === ignored ? NO_BOX : node >> 1;
  const lower = soleBox(tree, linkOf(tree, node, NODE_LOWER), ignored);
  if (lower === SEVERAL_BOXES) return lower;
  const upper = soleBox(tree, linkOf(tree, node, NODE_UPPER), ignored);
  return lower === NO_BOX ? upper : upper === NO_BOX ? lower : SEVERAL_BOXES;
}

function moveFreely(index: u32): void {
  const numbers = numbersOf(index);
  const xy = f64x2.add(v128.load(numbers, MIN), v128.load(numbers, WANTED_MOVE));
  storeXYZ(positionOf(index), xy, f64x2.add(loadZ(numbers + MIN), loadZ(numbers + WANTED_MOVE)));
  store<i32>(GROUNDS + 4 * index, NO_ID);
  storeThree(NORMALS + 12 * index, i32x4.splat(0));
}

/** Moves the bodies in SAME_BOX, which come near no other box. */
function moveNear(box: usize, end: usize): void {
  const leftOverEnd = moveOnPatches(box, SAME_BOX, end, LEFT_OVER);
  for (let entry = LEFT_OVER; entry < leftOverEnd; entry += 4) slideBody(load<u32>(entry));
}

function moveAmongBoxes(tree: usize, top: i32, first: u32, end: u32): void {
  let unsorted = UNSORTED;
  for (let index = first; index < end; index++) {
    findReach(numbersOf(index));
    const box = soleBox(tree, top, ignoredBy(index));
    store<i32>(SOLE_BOXES + 4 * (index - first), box);
    if (box === NO_BOX) moveFreely(index);
    else if (box === SEVERAL_BOXES) slideBody(index);
    else unsorted = enqueue(unsorted, index, 1);
  }
  while (unsorted > UNSORTED) {
    const box = load<i32>(SOLE_BOXES + 4 * (load<u32>(UNSORTED) - first));
    let same = SAME_BOX;
    let others = UNSORTED;
    for (let entry = UNSORTED; entry < unsorted; entry += 4) {
      const index = load<u32>(entry);
      const isSame = u32(load<i32>(SOLE_BOXES + 4 * (index - first)) === box);
      same = enqueue(same, index, isSame);
      others = enqueue(others, index, isSame ^ 1);
    }
    moveNear(rowAt(tree, box), same);
    unsorted = others;
  }
}

/** Moves the checked bodies that are staged, and stores their results. */
export function moveBodies(count: u32): void {
  const tree = load<usize>(JOB_TREE);
  const top = topOf(tree, load<i32>(JOB_LAYERS));
  memory.fill(WAITING, 0, count);
  memory.fill(STUCK, 0, count);
  for (let first: u32 = 0; first < count; first += BATCH_BODIES) {
    const end = min<u32>(first + BATCH_BODIES, count);
    if (top === NO_NODE || !isLeaf(top) || load<i32>(JOB_IGNORES) !== 0) {
      moveAmongBoxes(tree, top, first, end);
      continue;
    }
    for (let index = first; index < end; index++) store<u32>(SAME_BOX + 4 * (index - first), index);
    moveNear(rowAt(tree, top >> 1), SAME_BOX + 4 * (end - first));
  }
}

// Checks the nodes and the skin of a rig.
import { LAST_ROW_TOLERANCE, MAX_MAGNITUDE, MIN_QUATERNION_LENGTH } from '../../../../assembly/animation/tolerances.js';
import { expectArray, mustBe } from '../../../core/arguments.js';
import { KinevoxError } from '../../../core/errors.js';
import type { RigOptions } from '../types.js';
import { expectAtMost, MAX_NODES } from './limits.js';

export const NO_PARENT = -1;

type Item = 'node' | 'joint';

function refuse(code: string, item: Item, index: number, path: string, cause: string): never {
  throw new KinevoxError(code, `${item} ${index}: ${cause}`, { index, path });
}

/** Checks an array of `width` numbers for each of `count` items, which are numbered from `first`. */
function checkNumbers(name: string, array: Float32Array, item: Item, count: number, width: number, first = 0) {
  expectArray(name, array, 'Float32Array');
  if (array.length !== count * width) {
    const message = `${name} must hold ${count * width} numbers, ${width} for each ${item}, got ${array.length}`;
    throw new KinevoxError('wrong-count', message, { path: name });
  }
  const at = array.findIndex((value) => !(Math.abs(value) <= MAX_MAGNITUDE));
  if (at < 0) return;
  const cause = `${name}[${at}] must be from -${MAX_MAGNITUDE} to ${MAX_MAGNITUDE}, got ${array[at]}`;
  refuse('bad-value', item, first + Math.floor(at / width), `${name}[${at}]`, cause);
}

function checkNodeIndices(name: string, indices: Int32Array, item: Item, min: number, nodeCount: number): void {
  const at = indices.findIndex((node) => node < min || node >= nodeCount);
  if (at < 0) return;
  const cause = `${name}[${at}] must be from ${min} to ${nodeCount - 1}, got ${indices[at]}`;
  refuse('node-out-of-range', item, at, `${name}[${at}]`, cause);
}

function checkCycles(parents: Int32Array): void {
  // Each climb marks its way. It ends at a root, at the way of an earlier climb, or in a cycle at its own.
  const climbs = new Int32Array(parents.length).fill(-1);
  for (let start = 0; start < parents.length; start++) {
    let node = start;
    for (; node !== NO_PARENT && climbs[node] < 0; node = parents[node]) climbs[node] = start;
    if (node === NO_PARENT || climbs[node] !== start) continue;
    const cause = `it is its own ancestor, through its parent ${parents[node]}; a root has the parent -1`;
    refuse('parent-cycle', 'node', node, `parents[${node}]`, cause);
  }
}

function checkRestPose({ parents, translations, rotations, scales }: RigOptions): void {
  checkNumbers('translations', translations, 'node', parents.length, 3);
  checkNumbers('rotations', rotations, 'node', parents.length, 4);
  checkNumbers('scales', scales, 'node', parents.length, 3);
  for (let node = 0; node < parents.length; node++) {
    if (Math.hypot(...rotations.subarray(4 * node, 4 * node + 4)) >= MIN_QUATERNION_LENGTH) continue;
    const cause = 'the rest rotation is zero; no rotation is 0, 0, 0, 1';
    refuse('zero-quaternion', 'node', node, `rotations[${4 * node}]`, cause);
  }
}

function checkAffine(matrix: Float32Array, what: string, item: Item, index: number, path: string): void {
  const row = [3, 7, 11, 15].map((at) => matrix[at]);
  if (row.every((value, column) => Math.abs(value - Number(column === 3)) <= LAST_ROW_TOLERANCE)) return;
  const cause = `the ${what} must be column-major with the last row 0, 0, 0, 1, got ${row.join(', ')}`;
  refuse('not-affine', item, index, path, cause);
}

/** glTF allows more matrices than joints. */
function checkInverseBinds(all: Float32Array, jointCount: number): void {
  expectArray('inverseBindMatrices', all, 'Float32Array');
  const matrices = all.length % 16 === 0 ? all.subarray(0, 16 * jointCount) : all;
  checkNumbers('inverseBindMatrices', matrices, 'joint', jointCount, 16);
  for (let joint = 0; joint < jointCount; joint++) {
    const path = `inverseBindMatrices[${16 * joint}]`;
    checkAffine(matrices.subarray(16 * joint), 'inverse bind matrix', 'joint', joint, path);
  }
}

/** Checks an option with an array of `width` numbers, or of any length, for some of the nodes. */
function checkByNode(name: string, arrays: RigOptions['weights'] = [], nodeCount: number, width?: number): void {
  if (!Array.isArray(arrays)) throw new TypeError(mustBe(name, 'an array, by node', arrays));
  if (arrays.length > nodeCount) {
    const message = `${name} must hold at most ${nodeCount} entries, one for each node, got ${arrays.length}`;
    throw new KinevoxError('wrong-count', message, { path: name });
  }
  for (const [node, array] of arrays.entries()) {
    if (array === undefined) continue;
    expectArray(`${name}[${node}]`, array, 'Float32Array');
    checkNumbers(`${name}[${node}]`, array, 'node', 1, width ?? array.length, node);
  }
}

/** Returns the node of each joint. */
export function checkSkeleton(options: RigOptions): Int32Array {
  const { parents, inverseBindMatrices, weights, matrices } = options;
  expectArray('parents', parents, 'Int32Array');
  expectAtMost(parents.length, MAX_NODES, 'nodes');
  const { joints = parents.map((_, node) => node) } = options;
  expectArray('joints', joints, 'Int32Array');
  expectAtMost(joints.length, MAX_NODES, 'joints');
  if (joints.length === 0) {
    const path = parents.length === 0 ? 'parents' : 'joints';
    throw new KinevoxError('wrong-count', `${path} is empty; a rig needs at least one joint`, { path });
  }
  checkNodeIndices('parents', parents, 'node', NO_PARENT, parents.length);
  checkCycles(parents);
  checkNodeIndices('joints', joints, 'joint', 0, parents.length);
  checkRestPose(options);
  checkByNode('weights', weights, parents.length);
  checkByNode('matrices', matrices, parents.length, 16);
  for (const [node, matrix] of matrices?.entries() ?? []) {
    if (matrix !== undefined) checkAffine(matrix, 'matrix', 'node', node, `matrices[${node}]`);
  }
  if (inverseBindMatrices !== undefined) checkInverseBinds(inverseBindMatrices, joints.length);
  return joints;
}

// Writes the steps that lead from the nodes' own transforms to the joints' matrices.
import {
  AXES_BYTES,
  FIXED_MATRIX,
  HEADER_JOINT_COUNT,
  HEADER_MOVING_STEPS,
  HEADER_REST_AXES,
  HEADER_SHEET,
  HEADER_STEPS,
  HEADER_STEPS_END,
  HEADER_WORLDS,
  LANES,
  MATRIX_BYTES,
  NO_JOINT,
  STEP_BYTES,
  STEP_JOINT,
  STEP_MATRIX,
  STEP_NODE,
  STEP_PARENT,
  STEP_ROTATION,
  STEP_SCALE,
  STEP_TRANSLATION,
  STEP_WORLD,
  VECTOR_BYTES,
  WORLD_BYTES,
} from '../../../../assembly/animation/layout.js';
import type { ImageWriter } from '../../../core/image-writer.js';
import type { RigOptions } from '../types.js';
import { NO_PARENT } from './check-skeleton.js';
import { fixedValue, type NodeProperties, type Property } from './properties.js';
import { findRestAxes } from './rest-axes.js';
import { type Sheet, writeSheet } from './sheet.js';

const IDENTITY_ROWS = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];
const IDENTITY_COLUMNS = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
/** The translation, rotation and scale of the step that applies a fixed matrix. */
const NO_TRANSFORM = [
  [0, 0, 0],
  [0, 0, 0, 1],
  [1, 1, 1],
];

interface Step {
  node: number;
  /** Its number, NO_JOINT, or FIXED_MATRIX for the step that comes before those of a node with such a matrix. */
  joint: number;
}

export interface Hierarchy {
  sheet: Sheet;
  stepCount: number;
  /** By node, the reference to a step of its own, or 0 if it moves no joint. */
  steps: Int32Array;
  /** By node, that step's reference to its rotation, or 0. */
  rotations: Int32Array;
}

/**
 * The joints and their ancestors, parents first and otherwise in the order of the joints, so that the matrices are
 * written front to back. A node that is several joints has a step for each.
 */
function orderSteps({ parents, matrices }: RigOptions, joints: Int32Array): Step[] {
  const firstJoints = new Int32Array(parents.length).fill(NO_JOINT);
  for (let joint = joints.length - 1; joint >= 0; joint--) firstJoints[joints[joint]] = joint;
  const isListed = new Uint8Array(parents.length);
  return Array.from(joints).flatMap((jointNode, joint) => {
    if (firstJoints[jointNode] !== joint) return [{ node: jointNode, joint }];
    const chain: Step[] = [];
    for (let node = jointNode; node !== NO_PARENT && !isListed[node]; node = parents[node]) {
      isListed[node] = 1;
      chain.push({ node, joint: firstJoints[node] });
      if (matrices?.[node] !== undefined) chain.push({ node, joint: FIXED_MATRIX });
    }
    return chain.reverse();
  });
}

/** Without its last row. */
function matrixOf({ inverseBindMatrices, matrices }: RigOptions, { node, joint }: Step): number[] {
  const matrix = joint === FIXED_MATRIX ? matrices?.[node] : inverseBindMatrices?.subarray(16 * joint, 16 * joint + 16);
  return matrix === undefined ? IDENTITY_COLUMNS : Array.from(matrix).filter((_, i) => i % 4 < 3);
}

const transformOf = ({ translation, rotation, scale }: NodeProperties) => [translation, rotation, scale];

/** Writes each value to all lanes of a vector. */
function writeSplats(image: ImageWriter, offset: number, values: readonly number[]): void {
  image.later(() => {
    for (const [i, value] of values.entries()) {
      const word = (offset + i * VECTOR_BYTES) / 4;
      image.floats.fill(value, word, word + LANES);
    }
  });
}

function writeFixed(image: ImageWriter, value: readonly number[]): number {
  const place = image.reserve(value.length * VECTOR_BYTES);
  writeSplats(image, place, value);
  return place;
}

/** Gives each property a place: in the pose of the sheet, or outside it if no clip changes it. */
function placeProperties(image: ImageWriter, properties: Iterable<Property>, isAdditive: readonly boolean[]) {
  const places = new Map<Property, number>();
  const moving: Property[] = [];
  for (const property of properties) {
    const value = fixedValue(property, isAdditive);
    if (value === undefined) moving.push(property);
    else places.set(property, writeFixed(image, value));
  }
  const sheet = writeSheet(image, moving, isAdditive);
  for (const [property, { start }] of sheet.spans) places.set(property, start);
  return { sheet, places };
}

export function writeHierarchy(
  image: ImageWriter,
  options: RigOptions,
  joints: Int32Array,
  nodes: readonly NodeProperties[],
  isAdditive: readonly boolean[],
): Hierarchy {
  const { parents, matrices } = options;
  const ordered = orderSteps(options, joints);
  const properties = new Set(ordered.flatMap(({ node }) => transformOf(nodes[node])));
  const { sheet, places } = placeProperties(image, properties, isAdditive);
  const noTransform = NO_TRANSFORM.map((value) => writeFixed(image, value));

  const still = new Set([NO_PARENT]);
  for (const { node, joint } of ordered) {
    const isFixed = transformOf(nodes[node]).every((property) => !sheet.spans.has(property));
    if (isFixed && joint === NO_JOINT && still.has(parents[node])) still.add(node);
  }
  const steps = ordered.sort((a, b) => Number(still.has(b.node)) - Number(still.has(a.node)));

  const first = image.reserve(steps.length * STEP_BYTES);
  const worlds = image.reserve((steps.length + 1) * WORLD_BYTES);
  const axes = image.reserve(steps.length * AXES_BYTES);
  writeSplats(image, worlds, IDENTITY_ROWS);
  image.later(() => image.vector(axes, findRestAxes(options, steps)));
  image.record(0, {
    [HEADER_SHEET]: sheet.offset,
    [HEADER_STEPS]: first,
    [HEADER_MOVING_STEPS]: first + steps.filter(({ node }) => still.has(node)).length * STEP_BYTES,
    [HEADER_STEPS_END]: first + steps.length * STEP_BYTES,
    [HEADER_WORLDS]: worlds,
    [HEADER_JOINT_COUNT]: joints.length,
    [HEADER_REST_AXES]: axes,
  });

  const byNode = () => new Int32Array(parents.length);
  const hierarchy = { sheet, stepCount: steps.length, steps: byNode(), rotations: byNode() };
  const [nodeWorlds, matrixWorlds] = [byNode(), byNode()];
  for (const [i, { node, joint }] of steps.entries()) {
    const isMatrix = joint === FIXED_MATRIX;
    const transform = isMatrix ? noTransform : transformOf(nodes[node]).map((property) => places.get(property) ?? 0);
    const step = first + i * STEP_BYTES;
    const world = worlds + (i + 1) * WORLD_BYTES;
    const parent = parents[node] === NO_PARENT ? worlds : nodeWorlds[parents[node]];
    image.record(step, {
      [STEP_TRANSLATION]: transform[0],
      [STEP_ROTATION]: transform[1],
      [STEP_SCALE]: transform[2],
      [STEP_PARENT]: isMatrix || matrices?.[node] === undefined ? parent : matrixWorlds[node],
      [STEP_WORLD]: world,
      [STEP_JOINT]: joint < 0 ? joint : joint * MATRIX_BYTES,
      [STEP_NODE]: node,
    });
    if (joint !== NO_JOINT) writeSplats(image, step + STEP_MATRIX, matrixOf(options, { node, joint }));
    (isMatrix ? matrixWorlds : nodeWorlds)[node] = world;
    // A node's own step comes after that of its matrix, and so has the last word here.
    hierarchy.steps[node] = step;
    hierarchy.rotations[node] = transform[1];
  }
  return hierarchy;
}

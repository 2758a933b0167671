// Writes the steps that lead from the nodes' own transforms to the joints' matrices.
import {
  HEADER_JOINT_COUNT,
  HEADER_LAYER,
  HEADER_MOVING_STEPS,
  HEADER_STEPS,
  HEADER_STEPS_END,
  HEADER_WORLDS,
  MATRIX_BYTES,
  NO_JOINT,
  STEP_BYTES,
  STEP_INVERSE_BIND,
  STEP_JOINT,
  STEP_PARENT,
  STEP_ROTATION,
  STEP_SCALE,
  STEP_TRANSLATION,
  STEP_WORLD,
  VECTOR_BYTES,
  WORLD_BYTES,
} from '../../../../assembly/animation/layout.js';
import type { RigOptions } from '../types.js';
import { NO_PARENT } from './check-skeleton.js';
import type { ImageWriter } from './image-writer.js';
import { writeLayer } from './layer.js';
import { fixedValue, type NodeProperties, type Property } from './properties.js';

const IDENTITY_ROWS = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];
const IDENTITY_COLUMNS = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

interface Step {
  node: number;
  joint: number;
}

/**
 * The joints and their ancestors, parents first and otherwise in the order of the joints, so that the matrices are
 * written front to back. A node that is several joints has a step for each.
 */
function orderSteps(parents: Int32Array, joints: Int32Array): Step[] {
  const firstJoints = new Int32Array(parents.length).fill(NO_JOINT);
  for (let joint = joints.length - 1; joint >= 0; joint--) firstJoints[joints[joint]] = joint;
  const isListed = new Uint8Array(parents.length);
  return Array.from(joints).flatMap((jointNode, joint) => {
    if (firstJoints[jointNode] !== joint) return [{ node: jointNode, joint }];
    const chain: Step[] = [];
    for (let node = jointNode; node !== NO_PARENT && !isListed[node]; node = parents[node]) {
      isListed[node] = 1;
      chain.push({ node, joint: firstJoints[node] });
    }
    return chain.reverse();
  });
}

function inverseBindOf({ inverseBindMatrices }: RigOptions, joint: number): number[] {
  if (inverseBindMatrices === undefined) return IDENTITY_COLUMNS;
  return Array.from(inverseBindMatrices.subarray(16 * joint, 16 * joint + 16)).filter((_, i) => i % 4 < 3);
}

const transformOf = ({ translation, rotation, scale }: NodeProperties) => [translation, rotation, scale];

/** Returns the offset of the nodes' layer, and the count of steps. */
export function writeHierarchy(image: ImageWriter, options: RigOptions, joints: Int32Array, nodes: NodeProperties[]) {
  const { parents, clips } = options;
  const ordered = orderSteps(parents, joints);
  const fixedPlaces = new Map<Property, number>();
  const moving: Property[] = [];
  for (const property of new Set(ordered.flatMap(({ node }) => transformOf(nodes[node])))) {
    const value = fixedValue(property, clips.length);
    if (value === undefined) moving.push(property);
    else {
      const place = image.reserve(value.length * VECTOR_BYTES);
      image.splats(place, value);
      fixedPlaces.set(property, place);
    }
  }
  const layer = writeLayer(image, moving, clips.length);
  const places = new Map([...fixedPlaces, ...layer.places]);

  const still = new Set([NO_PARENT]);
  for (const { node, joint } of ordered) {
    const isFixed = transformOf(nodes[node]).every((property) => fixedPlaces.has(property));
    if (isFixed && joint === NO_JOINT && still.has(parents[node])) still.add(node);
  }
  const steps = ordered.sort((a, b) => Number(still.has(b.node)) - Number(still.has(a.node)));

  const first = image.reserve(steps.length * STEP_BYTES);
  const worlds = image.reserve((steps.length + 1) * WORLD_BYTES);
  image.splats(worlds, IDENTITY_ROWS);
  image.record(0, {
    [HEADER_LAYER]: layer.offset,
    [HEADER_STEPS]: first,
    [HEADER_MOVING_STEPS]: first + (still.size - 1) * STEP_BYTES,
    [HEADER_STEPS_END]: first + steps.length * STEP_BYTES,
    [HEADER_WORLDS]: worlds,
    [HEADER_JOINT_COUNT]: joints.length,
  });
  const worldsByNode = new Int32Array(parents.length);
  for (const [i, { node, joint }] of steps.entries()) {
    const [translation = 0, rotation = 0, scale = 0] = transformOf(nodes[node]).map((property) => places.get(property));
    worldsByNode[node] = worlds + (i + 1) * WORLD_BYTES;
    const step = first + i * STEP_BYTES;
    image.record(step, {
      [STEP_TRANSLATION]: translation,
      [STEP_ROTATION]: rotation,
      [STEP_SCALE]: scale,
      [STEP_PARENT]: parents[node] === NO_PARENT ? worlds : worldsByNode[parents[node]],
      [STEP_WORLD]: worldsByNode[node],
      [STEP_JOINT]: joint === NO_JOINT ? NO_JOINT : joint * MATRIX_BYTES,
    });
    if (joint !== NO_JOINT) image.splats(step + STEP_INVERSE_BIND, inverseBindOf(options, joint));
  }
  return { layer: layer.offset, stepCount: steps.length };
}

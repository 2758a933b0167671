// The world transforms of parents, of the player and of scenery. The twin of bindings/beatmap/nodes/poses.ts.
import { add, conjugate, mul, NO_ROTATION, splatX, splatY, splatZ } from '../core/vectors';
import { multiplyQuaternions } from '../points/quaternion';
import { findCurrent, isSet, updateChannel } from './channels';
import { follow, image, stamp } from './image';
import {
  CHANNEL_CURVE,
  HEADER_LIVE_NODES,
  LOCAL_POSITION,
  LOCAL_ROTATION,
  NODE_BYTES,
  NODE_HOME,
  NODE_MATRIX,
  NODE_PARENT,
  NODE_PARENT_CHANNEL,
  NODE_SPAN,
  NODE_SPAN_COUNT,
  NODE_STAMP,
  NODE_SWINGS,
  NODE_UNIT,
  NODE_WORLD_ROTATION,
  NONE,
  OFFSET_POSITION,
  SCALE,
  SPAN_BYTES,
  SPAN_IS_WRITING,
  SPAN_POSITION,
  SPAN_ROTATION,
  SPAN_SCALE,
  SPAN_SWING,
  SPAN_TERMS,
  SPAN_TERMS_END,
  WORLD_ROTATION,
} from './layout';
import { combineTrackValues, has, trackValue, updateTerms } from './terms';

export const IDENTITY = memory.data<f32>([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], 16);

/** Bytes in the list of live nodes, which has each parent before its children. */
let listedBytes: usize = 0;

// @inline
function findParent(node: usize): i32 {
  if (load<i32>(node, NODE_PARENT_CHANNEL) !== NONE) {
    const channel = follow(node, NODE_PARENT_CHANNEL);
    updateChannel(channel);
    if (isSet(channel)) return load<i32>(channel, CHANNEL_CURVE);
  }
  return load<i32>(node, NODE_HOME);
}

/** Lists a node and its ancestors for `placeNodes`, and updates their channels. */
export function requestNode(reference: i32): void {
  let addedBytes: usize = 0;
  for (let next = reference; next !== NONE && load<u32>(image + next, NODE_STAMP) !== stamp; addedBytes += 4) {
    const node = image + next;
    const span = findCurrent(node + NODE_BYTES, load<u32>(node, NODE_SPAN_COUNT), SPAN_BYTES);
    updateTerms(follow(span, SPAN_TERMS), follow(span, SPAN_TERMS_END));
    next = findParent(node);
    store<u32>(node, stamp, NODE_STAMP);
    store<usize>(node, span, NODE_SPAN);
    store<i32>(node, next, NODE_PARENT);
  }
  const first = follow(image, HEADER_LIVE_NODES) + listedBytes;
  for (let at = first + addedBytes, node = image + reference; at > first; node = follow(node, NODE_PARENT)) {
    at -= 4;
    store<usize>(at, node);
  }
  listedBytes += addedBytes;
}

/** Computes the matrices of the listed nodes, once the channels are flushed. */
export function placeNodes(): void {
  const list = follow(image, HEADER_LIVE_NODES);
  for (let at = list; at < list + listedBytes; at += 4) {
    const node = load<usize>(at);
    const span = load<usize>(node, NODE_SPAN);
    const setBits = combineTrackValues(follow(span, SPAN_TERMS), follow(span, SPAN_TERMS_END));
    if (load<bool>(node, NODE_SWINGS)) placeSwinging(node, span, setBits);
    else placeWritten(node, span, setBits);
  }
  listedBytes = 0;
}

// @inline
function turnedBy(rotation: v128, property: u32, setBits: u32): v128 {
  return has(setBits, property) ? multiplyQuaternions(rotation, trackValue(property)) : rotation;
}

/** The track acts as on a note: its values add to the start pose, and its rotation also swings the position. */
function placeSwinging(node: usize, span: usize, setBits: u32): void {
  const swing = turnedBy(v128.load(span, SPAN_SWING), WORLD_ROTATION, setBits);
  const offset = mul(trackValue(OFFSET_POSITION), v128.load32_splat(node, NODE_UNIT));
  const position = rotate(swing, add(v128.load(span, SPAN_POSITION), offset));
  const rotation = multiplyQuaternions(swing, turnedBy(v128.load(span, SPAN_ROTATION), LOCAL_ROTATION, setBits));
  place(node, position, rotation, mul(v128.load(span, SPAN_SCALE), trackValue(SCALE)));
}

/** The tracks' values replace the pose. A local value wins over one in world space. */
function placeWritten(node: usize, span: usize, setBits: u32): void {
  const unit = v128.load32_splat(node, NODE_UNIT);
  const worldBits = load<bool>(span, SPAN_IS_WRITING) ? setBits : 0;
  const position = has(setBits, LOCAL_POSITION)
    ? mul(trackValue(LOCAL_POSITION), unit)
    : v128.load(span, SPAN_POSITION);
  let rotation = v128.load(span, SPAN_ROTATION);
  if (has(setBits, LOCAL_ROTATION)) rotation = trackValue(LOCAL_ROTATION);
  else if (has(worldBits, WORLD_ROTATION)) {
    rotation = multiplyQuaternions(conjugate(parentRotation(node)), trackValue(WORLD_ROTATION));
  }
  place(node, position, rotation, has(setBits, SCALE) ? trackValue(SCALE) : v128.load(span, SPAN_SCALE));
  if (has(worldBits, OFFSET_POSITION) && !has(setBits, LOCAL_POSITION)) {
    v128.store(node, f32x4.replace_lane(mul(trackValue(OFFSET_POSITION), unit), 3, 1), NODE_MATRIX + 48);
  }
}

function parentRotation(node: usize): v128 {
  const isRoot = load<i32>(node, NODE_PARENT) === NONE;
  return v128.load(isRoot ? NO_ROTATION : follow(node, NODE_PARENT) + NODE_WORLD_ROTATION);
}

function rotate(rotation: v128, vector: v128): v128 {
  return f32x4.replace_lane(multiplyQuaternions(multiplyQuaternions(rotation, vector), conjugate(rotation)), 3, 0);
}

function transformDirection(matrix: usize, vector: v128): v128 {
  const inPlane = add(mul(v128.load(matrix), splatX(vector)), mul(v128.load(matrix, 16), splatY(vector)));
  return add(inPlane, mul(v128.load(matrix, 32), splatZ(vector)));
}

function place(node: usize, position: v128, rotation: v128, scale: v128): void {
  const parent = load<i32>(node, NODE_PARENT) === NONE ? IDENTITY : follow(node, NODE_PARENT) + NODE_MATRIX;
  for (let column: usize = 0; column < 48; column += 16) {
    const axis = rotate(rotation, mul(v128.load(IDENTITY + column), scale));
    v128.store(node + column, transformDirection(parent, axis), NODE_MATRIX);
  }
  v128.store(node, add(transformDirection(parent, position), v128.load(parent, 48)), NODE_MATRIX + 48);
  v128.store(node, multiplyQuaternions(parentRotation(node), rotation), NODE_WORLD_ROTATION);
}

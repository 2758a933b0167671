// The world transforms of parents and of the player.

import { add, conjugate, mul, NO_ROTATION, ONES, splatX, splatY, splatZ } from '../core/vectors';
import { multiplyQuaternions } from '../points/quaternion';
import { isSet, updateChannel } from './channels';
import { follow, image, stamp } from './image';
import {
  CHANNEL_CURVE,
  CHANNEL_VALUE,
  HEADER_LIVE_NODES,
  METRES_PER_LANE,
  NODE_IS_V2,
  NODE_LOCAL_POSITION_CHANNEL,
  NODE_LOCAL_ROTATION_CHANNEL,
  NODE_MATRIX,
  NODE_PARENT,
  NODE_PARENT_CHANNEL,
  NODE_POSITION_CHANNEL,
  NODE_ROTATION_CHANNEL,
  NODE_SCALE_CHANNEL,
  NODE_STAMP,
  NODE_START_LOCAL_ROTATION,
  NODE_START_POSITION,
  NODE_START_ROTATION,
  NODE_START_SCALE,
  NODE_WORLD_ROTATION,
  NONE,
} from './layout';

const IDENTITY = memory.data<f32>([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], 16);

/** Bytes in the list of live nodes, which has each parent before its children. */
let listedBytes: usize = 0;

/** Lists a node and its ancestors for `placeNodes`, and updates their channels. */
export function requestNode(reference: i32): void {
  let addedBytes: usize = 0;
  for (let next = reference; next !== NONE && load<u32>(image + next, NODE_STAMP) !== stamp; addedBytes += 4) {
    const node = image + next;
    store<u32>(node, stamp, NODE_STAMP);
    for (let field = NODE_PARENT_CHANNEL; field <= NODE_SCALE_CHANNEL; field += 4) updateChannel(follow(node, field));
    next = load<i32>(follow(node, NODE_PARENT_CHANNEL), CHANNEL_CURVE);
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
    if (load<bool>(node, NODE_IS_V2)) placeV2Node(node);
    else placeV3Node(node);
  }
  listedBytes = 0;
}

// @inline
function valueOr(node: usize, field: usize, fallback: v128): v128 {
  const channel = follow(node, field);
  return isSet(channel) ? v128.load(channel, CHANNEL_VALUE) : fallback;
}

// @inline
function hasOnly(node: usize, field: usize, ratherThan: usize): bool {
  return isSet(follow(node, field)) && !isSet(follow(node, ratherThan));
}

/** In v2 the track acts as on a note: its values add to the start pose, and its rotation also swings the position. */
function placeV2Node(node: usize): void {
  const none = v128.load(NO_ROTATION);
  const swing = multiplyQuaternions(v128.load(node, NODE_START_ROTATION), valueOr(node, NODE_ROTATION_CHANNEL, none));
  const lanes = add(v128.load(node, NODE_START_POSITION), valueOr(node, NODE_POSITION_CHANNEL, f32x4.splat(0)));
  const local = multiplyQuaternions(
    v128.load(node, NODE_START_LOCAL_ROTATION),
    valueOr(node, NODE_LOCAL_ROTATION_CHANNEL, none),
  );
  const scale = mul(v128.load(node, NODE_START_SCALE), valueOr(node, NODE_SCALE_CHANNEL, v128.load(ONES)));
  place(node, rotate(swing, mul(lanes, f32x4.splat(f32(METRES_PER_LANE)))), multiplyQuaternions(swing, local), scale);
}

/** In v3 the track's values replace the start pose. A local value wins over one in world space. */
function placeV3Node(node: usize): void {
  const position = valueOr(node, NODE_LOCAL_POSITION_CHANNEL, v128.load(node, NODE_START_POSITION));
  let rotation = valueOr(node, NODE_LOCAL_ROTATION_CHANNEL, v128.load(node, NODE_START_LOCAL_ROTATION));
  if (hasOnly(node, NODE_ROTATION_CHANNEL, NODE_LOCAL_ROTATION_CHANNEL)) {
    rotation = multiplyQuaternions(
      conjugate(parentRotation(node)),
      v128.load(follow(node, NODE_ROTATION_CHANNEL), CHANNEL_VALUE),
    );
  }
  place(node, position, rotation, valueOr(node, NODE_SCALE_CHANNEL, v128.load(node, NODE_START_SCALE)));
  if (hasOnly(node, NODE_POSITION_CHANNEL, NODE_LOCAL_POSITION_CHANNEL)) {
    const world = v128.load(follow(node, NODE_POSITION_CHANNEL), CHANNEL_VALUE);
    v128.store(node, f32x4.replace_lane(world, 3, 1), NODE_MATRIX + 48);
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

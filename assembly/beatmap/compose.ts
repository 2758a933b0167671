// Writes the instances of one run, in short passes over scratch that stays in the first-level cache.
// What a group does not use costs it no pass, and no pass branches on a single object.
import { mul } from '../core/vectors';
import { addJumps, findPositions, JUMPS, POSITIONS } from './flight';
import { followHead, hasHead } from './head';
import { follow, isMirrored } from './image';
import {
  writeColorsAndStates,
  writeGeometryMatrices,
  writeNoteMatrices,
  writeTurnedMatrices,
  writeWallMatrices,
} from './instances';
import {
  DEFINITE_POSITION,
  FLAG_ARCS,
  FLAG_GEOMETRY,
  FLAG_JUMPS,
  FLAG_LOOKS,
  FLAG_MOVES,
  FLAG_STATIC_LOCAL_ROTATION,
  FLAG_STATIC_WORLD_ROTATION,
  FLAG_TURNS,
  FLAG_WALLS,
  GROUP_FLAGS,
  GROUP_PARENT,
  GROUP_PATH_TERMS,
  GROUP_VALUE_TERMS,
  LOCAL_ROTATION,
  LOOK_POSITION,
  NODE_MATRIX,
  NONE,
  OFFSET_POSITION,
  RECORD_JUMP,
  RECORD_LOCAL_ROTATION,
  RECORD_WORLD_ROTATION,
  SCALE,
  WORLD_ROTATION,
} from './layout';
import { copyAxes, writeAxes, writeOrigins } from './matrices';
import { IDENTITY } from './nodes';
import { combinePaths, pathValues } from './paths';
import { gather, ROTATIONS, swing, turnAll, turnByLocalRotations, turnEach } from './rotations';
import { loadSights, rewindPaths, subtractEye } from './sights';
import { combineTrackValues, has, MIRROR_VECTOR, TRACK_VALUES, trackValue } from './terms';
import { lookAtPlayer, turnIn, writeMeshes } from './turns';

// @inline
function turnByAnimation(property: u32, trackBits: u32, pathBits: u32, count: u32): void {
  if (has(trackBits, property)) turnAll(TRACK_VALUES + (property << 4), count);
  if (has(pathBits, property)) turnEach(pathValues(property), count);
}

export function composeRun(
  group: usize,
  records: usize,
  count: u32,
  progress: usize,
  samples: usize,
  out: usize,
): void {
  const trackBits = combineTrackValues(follow(group, GROUP_VALUE_TERMS), follow(group, GROUP_PATH_TERMS));
  const pathBits = combinePaths(group, samples, count);
  const flags = load<u32>(group, GROUP_FLAGS);
  if (flags & FLAG_GEOMETRY) writeGeometryMatrices(records, count, (flags & FLAG_MOVES) !== 0, out);
  else {
    placeRun(group, records, count, progress, trackBits, pathBits);
    if (isMirrored() && has(trackBits | pathBits, SCALE)) {
      v128.store(TRACK_VALUES, mul(trackValue(SCALE), v128.load(MIRROR_VECTOR)), SCALE * 16);
    }
    if (flags & FLAG_WALLS) writeWallMatrices(records, count, out);
    else if (flags & FLAG_TURNS) {
      turnIn(records, count, progress);
      if (flags & FLAG_LOOKS) lookAtPlayer(count, progress);
      writeMeshes(count);
      writeTurnedMatrices(records, count, out);
    } else writeNoteMatrices(records, count, out);
  }
  writeColorsAndStates(records, count, trackBits | pathBits, out);
}

/** Fills MATRICES with the objects' own transforms, but for their scale, and SIGHTS if they look at the player. */
function placeRun(group: usize, records: usize, count: u32, progress: usize, trackBits: u32, pathBits: u32): void {
  const flags = load<u32>(group, GROUP_FLAGS);
  const node: usize = load<i32>(group, GROUP_PARENT) === NONE ? 0 : follow(group, GROUP_PARENT);
  const parent: usize = node === 0 ? 0 : node + NODE_MATRIX;
  const isFlying = !has(pathBits, DEFINITE_POSITION);
  const isSwung = (flags & FLAG_STATIC_WORLD_ROTATION) !== 0 || has(trackBits | pathBits, WORLD_ROTATION);

  findPositions(records, count, progress, pathValues(OFFSET_POSITION), isFlying);
  if (flags & FLAG_JUMPS) {
    gather(JUMPS, records, count, RECORD_JUMP);
    if (isFlying) addJumps(count, progress);
  }
  if (isSwung) {
    gather(ROTATIONS, records, count, RECORD_WORLD_ROTATION);
    turnByAnimation(WORLD_ROTATION, trackBits, pathBits, count);
  }
  if (isFlying && hasHead()) followHead(records, count, progress, isSwung);
  if (flags & FLAG_LOOKS) {
    loadSights(count, progress, isFlying);
    if (has(pathBits, LOOK_POSITION)) rewindPaths(count, pathValues(OFFSET_POSITION), pathValues(LOOK_POSITION));
    subtractEye(count, node, isSwung);
  }
  // An arc's definite position is not swung with its lane.
  if (isSwung && (isFlying || !(flags & FLAG_ARCS))) swing(POSITIONS, count, 1);
  writeOrigins(count, parent);

  const hasLocalRotations = (flags & FLAG_STATIC_LOCAL_ROTATION) !== 0;
  if (isSwung) {
    if (hasLocalRotations) turnByLocalRotations(records, count);
  } else if (hasLocalRotations || has(trackBits | pathBits, LOCAL_ROTATION)) {
    gather(ROTATIONS, records, count, RECORD_LOCAL_ROTATION);
  } else {
    copyAxes(count, parent === 0 ? IDENTITY : parent);
    return;
  }
  turnByAnimation(LOCAL_ROTATION, trackBits, pathBits, count);
  writeAxes(count, parent);
}

// Two boxes that are turned against each other overlap when their shadows do on fifteen lines: the three axes of
// each, and the nine that stand on one axis of either. frame.ts has the grid's own three, and this file the others.
import { later, sooner, storeXYZ } from '../query/lanes';
import { CORE_HIGH, CORE_LOW } from './body';
import { axisPart, cornerXY, cornerZ, partOf, STEP, storeMiddle, voxelSize } from './frame';
import { paceOf } from './spans';

// A line, as byte offsets: its direction in the grid, and then the core's shadow on it.
const MIDDLE = 24;
const RADIUS = 32;
const LINE_PACE = 40;
const LINE_BYTES = 48;
const LINES = memory.data(12 * LINE_BYTES, 16);
/** Axes this close to parallel have no line that stands on both. */
const LEAST_SINE: f64 = 1e-9;

const FIRST = memory.data(24, 16);
const END = memory.data(24, 16);

let linesEnd: usize = LINES;
/** Of the last call of `askewEnterTime`: when the overlap ends, and the line on which it begins last. */
export let askewLeaveTime: f64 = 0;
export let lastLine: usize = LINES;

function addLine(x: f64, y: f64, z: f64): void {
  const length = sqrt(x * x + y * y + z * z);
  if (length < LEAST_SINE) return;
  store<f64>(linesEnd, x / length);
  store<f64>(linesEnd, y / length, 8);
  store<f64>(linesEnd, z / length, 16);
  linesEnd += LINE_BYTES;
}

export function findLines(): void {
  linesEnd = LINES;
  for (let axis: u32 = 0; axis < 3; axis++) {
    const x = axisPart(axis, 0);
    const y = axisPart(axis, 1);
    const z = axisPart(axis, 2);
    addLine(x, y, z);
    addLine(0, z, -y);
    addLine(-z, 0, x);
    addLine(y, -x, 0);
  }
}

// @inline
function dot(line: usize, vector: usize): f64 {
  return (
    partOf(line, 0) * partOf(vector, 0) + partOf(line, 1) * partOf(vector, 1) + partOf(line, 2) * partOf(vector, 2)
  );
}

/** The part of a direction in the grid that lies along one of the world's axes. */
export function inWorld(direction: usize, axis: u32): f64 {
  let sum: f64 = 0;
  for (let along: u32 = 0; along < 3; along++) sum += axisPart(axis, along) * partOf(direction, along);
  return sum;
}

export function castShadows(body: usize): void {
  storeMiddle(FIRST);
  for (let line = LINES; line < linesEnd; line += LINE_BYTES) {
    let width: f64 = 0;
    for (let axis: u32 = 0; axis < 3; axis++) {
      width += abs(inWorld(line, axis)) * (partOf(body + CORE_HIGH, axis) - partOf(body + CORE_LOW, axis));
    }
    store<f64>(line, dot(line, FIRST), MIDDLE);
    store<f64>(line, width / voxelSize() / 2, RADIUS);
    store<f64>(line, f64x2.extract_lane(paceOf(f64x2.splat(dot(line, STEP))), 0), LINE_PACE);
  }
}

/** As `enterTime`, on these lines. */
// @inline
export function askewEnterTime(first: v128, end: v128): f64 {
  storeXYZ(FIRST, cornerXY(first), cornerZ(first));
  storeXYZ(END, cornerXY(end), cornerZ(end));
  return compareShadows();
}

function compareShadows(): f64 {
  let enter: f64 = -Infinity;
  askewLeaveTime = Infinity;
  for (let line = LINES; line < linesEnd; line += LINE_BYTES) {
    let low = -load<f64>(line, MIDDLE) - load<f64>(line, RADIUS);
    let high = -load<f64>(line, MIDDLE) + load<f64>(line, RADIUS);
    for (let along: u32 = 0; along < 3; along++) {
      const a = partOf(line, along) * partOf(FIRST, along);
      const b = partOf(line, along) * partOf(END, along);
      low += sooner(a, b);
      high += later(a, b);
    }
    low *= load<f64>(line, LINE_PACE);
    high *= load<f64>(line, LINE_PACE);
    if (sooner(low, high) > enter) lastLine = line;
    enter = later(enter, sooner(low, high));
    askewLeaveTime = sooner(askewLeaveTime, later(low, high));
  }
  return enter;
}

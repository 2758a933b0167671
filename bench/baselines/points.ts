// Curve sampling in pure JavaScript, with all of the kernel's preparation: the same pieces, search trees and easing
// rows, a search without branches, and short passes that keep rotations apart. It checks no id and no NaN time.
import type { CurveSource } from 'kinevox/points';
import * as layout from '../../assembly/points/layout.js';
import { compileSet } from '../../bindings/points/compile/sources.js';

// Copied to constants of this module, which the optimiser folds. Offsets are in words.
const SLOT = layout.SLOT_BYTES / 4;
const DURATION = layout.PIECE_DURATION / 4;
const MODE = layout.PIECE_MODE / 4;
const ARC = layout.PIECE_ARC / 4;
const BASE = layout.PIECE_BASE / 4;
const DELTA = layout.PIECE_DELTA / 4;
const { INNER_NODE_TAG, MODE_CELLS_MASK, MODE_CIRC_MASK, MODE_CIRC_SHIFT, MODE_ROW_SHIFT } = layout;
const { MODE_HSV, MODE_ROTATION, MODE_SPLINE, TAN_D1, TAN_D2, TAN_N1, TAN_N2 } = layout;
const ROTATION_SHIFT = Math.log2(MODE_ROTATION);

const BLOCK = 256;
const pieces = new Int32Array(BLOCK);
const pending = new Int32Array(BLOCK + 1);
const lines = new Int32Array(BLOCK + 1);
const rotations = new Int32Array(BLOCK + 1);

/** How many of the eleven bounds that follow word `node` lie below `time`. */
function passedBounds(f32: Float32Array, node: number, time: number): number {
  let at = (node + 6 * +(f32[(node + 6) | 0] < time)) | 0;
  at = (at + 3 * +(f32[(at + 3) | 0] < time)) | 0;
  return (at + +(f32[(at + 1) | 0] < time) + +(f32[(at + 2) | 0] < time) - node) | 0;
}

function eased(f32: Float32Array, rows: number, mode: number, fraction: number): number {
  const position = fraction * (mode & MODE_CELLS_MASK);
  const cell = position | 0;
  const x = position - cell;
  const row = (rows + (((mode >> MODE_ROW_SHIFT) + cell) << 2)) | 0;
  const s = f32[row] + x * (f32[(row + 1) | 0] + x * (f32[(row + 2) | 0] + x * f32[(row + 3) | 0]));
  if ((mode & MODE_CIRC_MASK) === 0) return s;
  return (((mode & MODE_CIRC_MASK) >> MODE_CIRC_SHIFT) - 1) / 2 + (s < 0 ? -Math.sqrt(-s) : Math.sqrt(s));
}

function addCurvature(f32: Float32Array, piece: number, s: number, out: Float32Array, to: number): void {
  const terms = piece + f32[piece + ARC] * SLOT;
  for (let lane = 0; lane < 3; lane++)
    out[to + lane] += s * s * (f32[terms + BASE + lane] + s * f32[terms + DELTA + lane]);
}

function convertHsv(out: Float32Array, to: number): void {
  const hue = out[to];
  const saturation = out[to + 1];
  const value = (hue < -1 || hue >= 7) && saturation !== 0 ? 0 : out[to + 2];
  for (let lane = 0; lane < 3; lane++) {
    const sector = (hue + 5 - 2 * lane) % 6;
    out[to + lane] = value * (1 - saturation * Math.max(0, Math.min(sector, 4 - sector, 1)));
  }
}

export class JsCurves {
  readonly f32: Float32Array;
  readonly i32: Int32Array;
  readonly roots: number;
  readonly rows: number;

  constructor(curves: readonly CurveSource[]) {
    const { buffer } = compileSet(curves, {}).finish();
    this.f32 = new Float32Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.roots = this.i32[layout.HEADER_ROOTS / 4] >> 2;
    this.rows = this.i32[layout.HEADER_ROWS / 4] >> 2;
  }

  sample(ids: Uint32Array, times: Float32Array, out: Float32Array): void {
    for (let first = 0; first < ids.length; first += BLOCK) {
      const count = Math.min(BLOCK, ids.length - first);
      this.locate(ids, times, first, count);
      const { i32 } = this;
      let lineCount = 0;
      let rotationCount = 0;
      let modes = 0;
      for (let i = 0; i < count; i++) {
        const mode = i32[((pieces[i] >> 2) + MODE) | 0];
        const isRotation = (mode >> ROTATION_SHIFT) & 1;
        lines[lineCount] = i;
        rotations[rotationCount] = i;
        lineCount = (lineCount + (isRotation ^ 1)) | 0;
        rotationCount = (rotationCount + isRotation) | 0;
        modes |= mode;
      }
      const hasEasing = modes >> MODE_ROW_SHIFT !== 0;
      this.blendLines(times, out, first, lineCount, hasEasing);
      this.blendRotations(times, out, first, rotationCount, hasEasing);
    }
  }

  /** Leaves the byte offset of each sample's piece in `pieces`. */
  locate(ids: Uint32Array, times: Float32Array, first: number, count: number): void {
    const { f32, i32, roots } = this;
    let pendingCount = 0;
    for (let i = 0; i < count; i++) {
      const at = (first + i) | 0;
      const node = (roots + Math.imul(ids[at], SLOT)) | 0;
      const child = (i32[node] + Math.imul(passedBounds(f32, node, times[at]), SLOT * 4)) | 0;
      pieces[i] = child;
      pending[pendingCount] = i;
      pendingCount = (pendingCount + (child & INNER_NODE_TAG)) | 0;
    }
    while (pendingCount > 0) {
      const roundCount = pendingCount;
      pendingCount = 0;
      for (let next = 0; next < roundCount; next++) {
        const i = pending[next];
        const node = pieces[i] >> 2;
        const child = (i32[node] + Math.imul(passedBounds(f32, node, times[(first + i) | 0]), SLOT * 4)) | 0;
        pieces[i] = child;
        pending[pendingCount] = i;
        pendingCount = (pendingCount + (child & INNER_NODE_TAG)) | 0;
      }
    }
  }

  blendLines(times: Float32Array, out: Float32Array, first: number, count: number, hasEasing: boolean): void {
    const { f32, i32, rows } = this;
    for (let next = 0; next < count; next++) {
      const i = lines[next];
      const at = (first + i) | 0;
      const piece = pieces[i] >> 2;
      const mode = i32[piece + MODE];
      let s = (times[at] - f32[piece]) / f32[piece + DURATION];
      if (hasEasing) s = eased(f32, rows, mode, s);
      const to = at << 2;
      out[to] = f32[piece + BASE] + s * f32[piece + DELTA];
      out[to | 1] = f32[piece + BASE + 1] + s * f32[piece + DELTA + 1];
      out[to | 2] = f32[piece + BASE + 2] + s * f32[piece + DELTA + 2];
      out[to | 3] = f32[piece + BASE + 3] + s * f32[piece + DELTA + 3];
      if ((mode & (MODE_SPLINE | MODE_HSV)) === 0) continue;
      if (mode & MODE_SPLINE) addCurvature(f32, piece, s, out, to);
      else convertHsv(out, to);
    }
  }

  blendRotations(times: Float32Array, out: Float32Array, first: number, count: number, hasEasing: boolean): void {
    const { f32, i32, rows } = this;
    for (let next = 0; next < count; next++) {
      const i = rotations[next];
      const at = (first + i) | 0;
      const piece = pieces[i] >> 2;
      let s = (times[at] - f32[piece]) / f32[piece + DURATION];
      if (hasEasing) s = eased(f32, rows, i32[piece + MODE], s);
      const arc = f32[piece + ARC];
      const x = (s - 0.5) * arc;
      const square = x * x * +(arc > 0);
      const sine = x * (1 + square * (TAN_N1 + square * TAN_N2));
      const cosine = 1 + square * (TAN_D1 + square * TAN_D2);
      const scale = 1 / Math.sqrt(sine * sine + cosine * cosine);
      const baseWeight = cosine * scale;
      const deltaWeight = sine * scale;
      const to = at << 2;
      out[to] = baseWeight * f32[piece + BASE] + deltaWeight * f32[piece + DELTA];
      out[to | 1] = baseWeight * f32[piece + BASE + 1] + deltaWeight * f32[piece + DELTA + 1];
      out[to | 2] = baseWeight * f32[piece + BASE + 2] + deltaWeight * f32[piece + DELTA + 2];
      out[to | 3] = baseWeight * f32[piece + BASE + 3] + deltaWeight * f32[piece + DELTA + 3];
    }
  }
}

/** For rising times: each curve remembers its last piece, and searches only when the time has left it. */
export class JsPlayback extends JsCurves {
  readonly lastPieces: Int32Array;
  /** For each curve, the bounds below and above its last piece. */
  readonly lastBounds: Float32Array;

  constructor(curves: readonly CurveSource[]) {
    super(curves);
    this.lastPieces = new Int32Array(curves.length);
    this.lastBounds = new Float32Array(2 * curves.length);
  }

  override locate(ids: Uint32Array, times: Float32Array, first: number, count: number): void {
    const { lastPieces, lastBounds } = this;
    for (let i = 0; i < count; i++) {
      const id = ids[(first + i) | 0];
      const time = times[(first + i) | 0];
      if (!(time > lastBounds[id << 1] && time <= lastBounds[(id << 1) | 1])) this.search(id, time);
      pieces[i] = lastPieces[id];
    }
  }

  search(id: number, time: number): void {
    const { f32, i32 } = this;
    let below = -Infinity;
    let above = Infinity;
    let child = ((this.roots + id * SLOT) << 2) | INNER_NODE_TAG;
    while (child & INNER_NODE_TAG) {
      const node = child >> 2;
      const passed = passedBounds(f32, node, time);
      if (passed > 0) below = f32[node + passed];
      if (passed < SLOT - 1) above = Math.min(above, f32[node + passed + 1]);
      child = i32[node] + passed * SLOT * 4;
    }
    this.lastPieces[id] = child;
    this.lastBounds[id << 1] = below;
    this.lastBounds[(id << 1) | 1] = above;
  }
}

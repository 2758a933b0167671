// The baseline's inner loop. JavaScript does best with one pass that keeps an object in registers, under branches that
// are the same for a whole run.
import * as layout from '../../../assembly/beatmap/layout.js';
import { LEAP_FLOATS, meshScratch, quarterSine, turnMesh } from './mesh.js';
import { type JsGroup, RECORD_FLOATS } from './prepare.js';

// Copied to constants of this module, which the optimiser folds.
const { OFFSET_POSITION, WORLD_ROTATION, LOCAL_ROTATION, SCALE, COLOR, DISSOLVE, DISSOLVE_ARROW, INTERACTABLE } =
  layout;
const { DEFINITE_POSITION, METRES_PER_LANE, RUN_OBJECTS } = layout;
const { FLAG_JUMPS, FLAG_LOOKS, FLAG_RUSHES, FLAG_TURNS, FLAG_WALLS, EXIT_METRES } = layout;
const { FLAG_STATIC_LOCAL_ROTATION, FLAG_STATIC_WORLD_ROTATION } = layout;
const RECORD = RECORD_FLOATS;
const LEAP = LEAP_FLOATS;

export const BLOCK_OBJECTS = 192;
const MAX_REQUESTS = layout.BLOCK_REQUESTS + 2 * layout.PROPERTY_COUNT * RUN_OBJECTS;

export const requestCurves = new Uint32Array(MAX_REQUESTS);
export const requestTimes = new Float32Array(MAX_REQUESTS);
export const requestValues = new Float32Array(4 * MAX_REQUESTS);
export const blockLives = new Float32Array(BLOCK_OBJECTS + RUN_OBJECTS);
/** The lives, but 0 on the floor. */
export const blockPhases = new Float32Array(BLOCK_OBJECTS + RUN_OBJECTS);
/** For a run that looks at the player: its tracks' offset at the hit, then the eye in its parent's frame. */
export const sight = new Float64Array(6);
export const blockSlots = new Int32Array(BLOCK_OBJECTS + RUN_OBJECTS);
/** By property, where the run's samples start in `requestValues`, or -1. */
export const pathStarts = new Int32Array(layout.PROPERTY_COUNT);
/** By property, four floats of the track's value. Neutral where it is unset, except for rotations. */
export const trackValues = new Float64Array(4 * layout.PROPERTY_COUNT);

const samples = requestValues;
const track = trackValues;
const lives = blockLives;
const phases = blockPhases;
const mesh = meshScratch;
const eye = sight;
const slots = blockSlots;
const starts = pathStarts;

export function composeMatrices(
  group: JsGroup,
  { records, leaps, lives: timings }: { records: Float32Array; leaps: Float32Array; lives: Float64Array },
  first: number,
  count: number,
  trackBits: number,
  out: Float32Array,
  outStart: number,
): void {
  const { flags } = group;
  const isWall = (flags & FLAG_WALLS) !== 0;
  const parent = group.parent?.matrix;
  const offsets = starts[OFFSET_POSITION];
  const definites = starts[DEFINITE_POSITION];
  const worlds = starts[WORLD_ROTATION];
  const locals = starts[LOCAL_ROTATION];
  const scales = starts[SCALE];
  const isSwung =
    (flags & FLAG_STATIC_WORLD_ROTATION) !== 0 || worlds >= 0 || (trackBits & (1 << WORLD_ROTATION)) !== 0;
  const isTurned =
    isSwung || (flags & FLAG_STATIC_LOCAL_ROTATION) !== 0 || locals >= 0 || (trackBits & (1 << LOCAL_ROTATION)) !== 0;
  for (let i = 0; i < count; i++) {
    const slot = slots[(first + i) | 0];
    const life = lives[(first + i) | 0];
    const phase = phases[(first + i) | 0];
    const leap = Math.imul(slot, LEAP);
    const r = Math.imul(slot, RECORD);
    const s = i << 2;
    let x = records[r];
    let y = records[r | 1];
    let z = records[r | 2];
    let w = records[r | 3];
    let px = track[4 * OFFSET_POSITION];
    let py = track[4 * OFFSET_POSITION + 1];
    let pz = track[4 * OFFSET_POSITION + 2];
    if (offsets >= 0) {
      const at = (offsets + s) | 0;
      px += samples[at];
      py += samples[at | 1];
      pz += samples[at | 2];
    }
    if (definites >= 0) {
      const at = (definites + s) | 0;
      px += samples[at];
      py += samples[at | 1];
      pz = (pz + samples[at | 2]) * METRES_PER_LANE;
    } else
      pz = pz * METRES_PER_LANE + records[(r + 14) | 0] + records[(r + 15) | 0] * (flags & FLAG_RUSHES ? phase : life);
    px = px * METRES_PER_LANE + records[(r + 12) | 0];
    py = py * METRES_PER_LANE + records[(r + 13) | 0];
    if (flags & FLAG_RUSHES) {
      pz += (life - phase) * records[(r + 23) | 0];
      const over = life - timings[(slot << 2) | 2];
      if (definites < 0 && over > 0) {
        const share = over * timings[(slot << 2) | 3];
        pz -= EXIT_METRES * share * share * share;
      }
    }
    if (flags & FLAG_JUMPS && definites < 0) {
      py += leaps[leap | 1] * (1 - 2 * phase) * (1 - 2 * phase);
      // Few notes flip.
      if ((leaps[leap] !== 0 || leaps[leap | 2] !== 0) && phase < 0.25) {
        const hop = quarterSine(4 * Math.PI * (0.125 - Math.abs(phase - 0.125)));
        px += leaps[leap] * (phase < 0.125 ? 1 - 32 * phase * phase : 32 * (0.25 - phase) * (0.25 - phase));
        py += leaps[leap | 2] * hop * hop;
      }
    }

    // JavaScript cannot return four numbers from a function without a trip through memory, so each product is spelt out.
    let t = 0;
    let u = 0;
    let v = 0;
    if (trackBits & (1 << WORLD_ROTATION)) {
      const a = track[4 * WORLD_ROTATION];
      const b = track[4 * WORLD_ROTATION + 1];
      const c = track[4 * WORLD_ROTATION + 2];
      const d = track[4 * WORLD_ROTATION + 3];
      t = w * a + x * d + y * c - z * b;
      u = w * b + y * d + z * a - x * c;
      v = w * c + z * d + x * b - y * a;
      w = w * d - x * a - y * b - z * c;
      x = t;
      y = u;
      z = v;
    }
    if (worlds >= 0) {
      const at = (worlds + s) | 0;
      const a = samples[at];
      const b = samples[at | 1];
      const c = samples[at | 2];
      const d = samples[at | 3];
      t = w * a + x * d + y * c - z * b;
      u = w * b + y * d + z * a - x * c;
      v = w * c + z * d + x * b - y * a;
      w = w * d - x * a - y * b - z * c;
      x = t;
      y = u;
      z = v;
    }
    const isMeshTurned = (flags & FLAG_TURNS) !== 0 && phase > 0;
    if (isMeshTurned) {
      mesh[0] = phase;
      if (flags & FLAG_LOOKS) {
        let ex = eye[3];
        let ey = eye[4];
        let ez = eye[5];
        if (isSwung) {
          t = 2 * (y * ez - z * ey);
          u = 2 * (z * ex - x * ez);
          v = 2 * (x * ey - y * ex);
          ex += y * v - z * u - w * t;
          ey += z * t - x * v - w * u;
          ez += x * u - y * t - w * v;
        }
        if (phase < 0.5) {
          mesh[1] = px - ex;
          mesh[2] = py - ey;
          mesh[3] = pz - ez;
        } else {
          const flown = definites < 0 ? records[(r + 14) | 0] + 0.5 * records[(r + 15) | 0] : 0;
          mesh[1] = records[(r + 12) | 0] + (eye[0] + leaps[leap | 10]) * METRES_PER_LANE - ex;
          mesh[2] = records[(r + 13) | 0] + (eye[1] + leaps[leap | 11]) * METRES_PER_LANE - ey;
          mesh[3] = flown + (eye[2] + leaps[leap | 12]) * METRES_PER_LANE - ez;
        }
      }
      turnMesh(leaps, leap, (flags & FLAG_LOOKS) !== 0);
    }
    if (isSwung) {
      t = 2 * (y * pz - z * py);
      u = 2 * (z * px - x * pz);
      v = 2 * (x * py - y * px);
      px += w * t + y * v - z * u;
      py += w * u + z * t - x * v;
      pz += w * v + x * u - y * t;
    }
    if (flags & FLAG_STATIC_LOCAL_ROTATION) {
      const a = records[r | 4];
      const b = records[r | 5];
      const c = records[r | 6];
      const d = records[r | 7];
      t = w * a + x * d + y * c - z * b;
      u = w * b + y * d + z * a - x * c;
      v = w * c + z * d + x * b - y * a;
      w = w * d - x * a - y * b - z * c;
      x = t;
      y = u;
      z = v;
    }
    if (trackBits & (1 << LOCAL_ROTATION)) {
      const a = track[4 * LOCAL_ROTATION];
      const b = track[4 * LOCAL_ROTATION + 1];
      const c = track[4 * LOCAL_ROTATION + 2];
      const d = track[4 * LOCAL_ROTATION + 3];
      t = w * a + x * d + y * c - z * b;
      u = w * b + y * d + z * a - x * c;
      v = w * c + z * d + x * b - y * a;
      w = w * d - x * a - y * b - z * c;
      x = t;
      y = u;
      z = v;
    }
    if (locals >= 0) {
      const at = (locals + s) | 0;
      const a = samples[at];
      const b = samples[at | 1];
      const c = samples[at | 2];
      const d = samples[at | 3];
      t = w * a + x * d + y * c - z * b;
      u = w * b + y * d + z * a - x * c;
      v = w * c + z * d + x * b - y * a;
      w = w * d - x * a - y * b - z * c;
      x = t;
      y = u;
      z = v;
    }

    let sx = track[4 * SCALE];
    let sy = track[4 * SCALE + 1];
    let sz = track[4 * SCALE + 2] * records[(r + 20) | 0];
    if (scales >= 0) {
      const at = (scales + s) | 0;
      sx *= samples[at];
      sy *= samples[at | 1];
      sz *= samples[at | 2];
    }
    if (flags & (FLAG_WALLS | FLAG_TURNS)) {
      sx *= records[(r + 8) | 0];
      sy *= records[(r + (isWall ? 11 : 9)) | 0];
    }
    let ax = sx;
    let ay = 0;
    let az = 0;
    let bx = 0;
    let by = sy;
    let bz = 0;
    let cx = 0;
    let cy = 0;
    let cz = sz;
    if (isTurned) {
      t = x + x;
      u = y + y;
      v = z + z;
      ax = (1 - y * u - z * v) * sx;
      ay = (x * u + w * v) * sx;
      az = (x * v - w * u) * sx;
      bx = (x * u - w * v) * sy;
      by = (1 - x * t - z * v) * sy;
      bz = (y * v + w * t) * sy;
      cx = (x * v + w * u) * sz;
      cy = (y * v - w * t) * sz;
      cz = (1 - x * t - y * u) * sz;
    }
    if (isWall) {
      px += 0.5 * (bx + cx);
      py += 0.5 * (by + cy);
      pz += 0.5 * (bz + cz);
    } else if (isMeshTurned) {
      t = ax * mesh[0] + bx * mesh[1] + cx * mesh[2];
      u = ax * mesh[3] + bx * mesh[4] + cx * mesh[5];
      cx = ax * mesh[6] + bx * mesh[7] + cx * mesh[8];
      ax = t;
      bx = u;
      t = ay * mesh[0] + by * mesh[1] + cy * mesh[2];
      u = ay * mesh[3] + by * mesh[4] + cy * mesh[5];
      cy = ay * mesh[6] + by * mesh[7] + cy * mesh[8];
      ay = t;
      by = u;
      t = az * mesh[0] + bz * mesh[1] + cz * mesh[2];
      u = az * mesh[3] + bz * mesh[4] + cz * mesh[5];
      cz = az * mesh[6] + bz * mesh[7] + cz * mesh[8];
      az = t;
      bz = u;
    } else if (!(flags & FLAG_TURNS)) {
      const a = records[(r + 8) | 0];
      const b = records[(r + 9) | 0];
      const c = records[(r + 10) | 0];
      const d = records[(r + 11) | 0];
      t = ax * a + bx * b;
      u = ay * a + by * b;
      v = az * a + bz * b;
      bx = ax * c + bx * d;
      by = ay * c + by * d;
      bz = az * c + bz * d;
      ax = t;
      ay = u;
      az = v;
    }

    const o = (outStart + Math.imul(i, 24)) | 0;
    if (parent === undefined) {
      storeColumn(out, o, ax, ay, az, 0);
      storeColumn(out, (o + 4) | 0, bx, by, bz, 0);
      storeColumn(out, (o + 8) | 0, cx, cy, cz, 0);
      storeColumn(out, (o + 12) | 0, px, py, pz, 1);
      continue;
    }
    for (let row = 0; row < 3; row++) {
      t = parent[row];
      u = parent[row + 3];
      v = parent[row + 6];
      out[o | row] = t * ax + u * ay + v * az;
      out[(o + 4) | row] = t * bx + u * by + v * bz;
      out[(o + 8) | row] = t * cx + u * cy + v * cz;
      out[(o + 12) | row] = t * px + u * py + v * pz + parent[row + 9];
    }
    out[o | 3] = out[o | 7] = out[(o + 11) | 0] = 0;
    out[(o + 15) | 0] = 1;
  }
}

function storeColumn(out: Float32Array, at: number, x: number, y: number, z: number, w: number): void {
  out[at] = x;
  out[at | 1] = y;
  out[at | 2] = z;
  out[at | 3] = w;
}

export function composeLooks(
  records: Float32Array,
  first: number,
  count: number,
  trackBits: number,
  out: Float32Array,
  outStart: number,
): void {
  const colors = starts[COLOR];
  const dissolves = starts[DISSOLVE];
  const arrows = starts[DISSOLVE_ARROW];
  const interactables = starts[INTERACTABLE];
  const red = track[4 * COLOR];
  const green = track[4 * COLOR + 1];
  const blue = track[4 * COLOR + 2];
  const alpha = track[4 * COLOR + 3];
  const dissolve = track[4 * DISSOLVE];
  const arrow = track[4 * DISSOLVE_ARROW];
  const interactable = track[4 * INTERACTABLE];
  for (let i = 0; i < count; i++) {
    const r = (Math.imul(slots[(first + i) | 0], RECORD) + 16) | 0;
    const s = i << 2;
    const o = (outStart + Math.imul(i, 24) + 16) | 0;
    if (colors >= 0) {
      const at = (colors + s) | 0;
      storeColumn(out, o, red * samples[at], green * samples[at | 1], blue * samples[at | 2], alpha * samples[at | 3]);
    } else if (trackBits & (1 << COLOR)) storeColumn(out, o, red, green, blue, alpha);
    else storeColumn(out, o, records[r], records[r | 1], records[r | 2], records[r | 3]);
    out[o | 4] = dissolves < 0 ? dissolve : dissolve * samples[(dissolves + s) | 0];
    out[o | 5] = arrows < 0 ? arrow : arrow * samples[(arrows + s) | 0];
    if (interactables >= 0) out[o | 6] = interactable * samples[(interactables + s) | 0];
    else out[o | 6] = trackBits & (1 << INTERACTABLE) ? interactable : records[r | 5];
    out[o | 7] = records[r | 6];
  }
}

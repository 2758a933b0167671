// Poses a crowd in plain JavaScript, with the tricks of the kernel: one search a character, precomputed arcs,
// polynomials for sin and acos, affine products, still nodes multiplied out, and no work for what a mask leaves out or
// no clip changes. A joint's numbers stay in variables from the keys to the result. Times always loop, and a first
// clip is never additive.
import type { Crowd, Layer } from 'kinevox/animation';
import { layersOf, type SkinnedRig } from '../../inputs/rigs.js';
import { AFFINE_NUMBERS, PIECE_NUMBERS, tablesFor } from './tables.js';

/** Tells V8 that an index is small, so that it adds to it without checking for overflow. */
const INDEX_MASK = 0x3fffffff;

const MAX_CLIPS = 8;

const cosOfRoot = (x: number) => 1 + x * (-0.49999982 + x * (0.0416614106 - x * 0.0013661167));
const sincOfRoot = (x: number) => 1 + x * (-0.166665416 + x * (0.00832419668 - x * 0.000188466731));

/** The kernel's polynomial for a slerp, with the six powers that the benchmark's tolerance needs. */
const SHARE = Float64Array.from([
  0.333217482, 0.000132722, -0.000151907, 0.135784706, -0.0359487, 0.002827153, 0.040941413, -0.004683807, -0.014426353,
  0.071773488, -0.052479726, 0.039241805, -0.050353826, 0.0449412, -0.039247675, 0.039422419, -0.027076801, 0.016122731,
]);
/** For each clip, the terms for what was there before, and from 8 on those for the clip itself. Each starts with its weight. */
const terms = new Float64Array(16 * MAX_CLIPS);

function fillTerms(at: number): void {
  const square = terms[at] ** 2;
  const bulge = terms[at] * (1 - square);
  for (let power = 0, row = 0; power < 6; power++, row += 3) {
    terms[at + 1 + power] = bulge * (SHARE[row] + square * (SHARE[row + 1] + square * SHARE[row + 2]));
  }
}

const slerpShare = (at: number, x: number) =>
  terms[at] +
  x *
    (terms[at + 1] +
      x * (terms[at + 2] + x * (terms[at + 3] + x * (terms[at + 4] + x * (terms[at + 5] + x * terms[at + 6])))));

export function createJsPoser(rig: SkinnedRig, out: Float32Array): (crowd: Crowd) => void {
  const { keyTimes, firstKeys, pieces, binds, blendsVectors, isAdditive, worlds, parents } = tablesFor(rig);
  const jointCount = parents.length;
  const rowNumbers = jointCount * PIECE_NUMBERS;
  // For each clip of one character. As arguments, the floats would be boxed.
  const rows = new Int32Array(MAX_CLIPS);
  const adds = new Uint8Array(MAX_CLIPS);
  const shares = new Float64Array(MAX_CLIPS);
  const weights = new Float64Array(MAX_CLIPS);
  /** By joint, and then by clip. */
  const masks = new Float64Array(jointCount * MAX_CLIPS);

  /** Returns where the row of character `i` starts, and leaves its fraction in `shares[which]`. */
  function findRow({ clips, times }: Crowd | Layer, i: number, which: number): number {
    let key = firstKeys[clips[i]];
    const last = firstKeys[clips[i] + 1] - 1;
    const time = times[i] - Math.floor(times[i] / keyTimes[last]) * keyTimes[last];
    for (let left = last - key; left > 1; left -= left >> 1)
      key += (left >> 1) & -Number(keyTimes[key + (left >> 1)] <= time);
    shares[which] = (time - keyTimes[key]) / (keyTimes[key + 1] - keyTimes[key]);
    return key * rowNumbers;
  }

  function poseCharacter(row: number, clipCount: number, start: number): void {
    const s = shares[0];
    const u = s - 0.5;
    for (let joint = 0; joint < jointCount; joint++) {
      const p = (row + joint * PIECE_NUMBERS) & INDEX_MASK;
      let tx = pieces[p] + s * pieces[p + 3];
      let ty = pieces[p + 1] + s * pieces[p + 4];
      let tz = pieces[p + 2] + s * pieces[p + 5];
      let sx = pieces[p + 6] + s * pieces[p + 9];
      let sy = pieces[p + 7] + s * pieces[p + 10];
      let sz = pieces[p + 8] + s * pieces[p + 11];
      const square = u * u * pieces[p + 20];
      const cos = cosOfRoot(square);
      const sin = u * sincOfRoot(square);
      let x = cos * pieces[p + 12] + sin * pieces[p + 16];
      let y = cos * pieces[p + 13] + sin * pieces[p + 17];
      let z = cos * pieces[p + 14] + sin * pieces[p + 18];
      let w = cos * pieces[p + 15] + sin * pieces[p + 19];

      for (let clip = 1; clip < clipCount; clip++) {
        const weight = weights[clip] * masks[joint * MAX_CLIPS + clip];
        if (weight === 0) continue;
        const q = (rows[clip] + joint * PIECE_NUMBERS) & INDEX_MASK;
        const t = shares[clip];
        const rest = 1 - weight;
        if (blendsVectors[joint] !== 0) {
          const kept = adds[clip] !== 0 ? 1 : rest;
          tx = kept * tx + weight * (pieces[q] + t * pieces[q + 3]);
          ty = kept * ty + weight * (pieces[q + 1] + t * pieces[q + 4]);
          tz = kept * tz + weight * (pieces[q + 2] + t * pieces[q + 5]);
          sx = kept * sx + weight * (pieces[q + 6] + t * pieces[q + 9]);
          sy = kept * sy + weight * (pieces[q + 7] + t * pieces[q + 10]);
          sz = kept * sz + weight * (pieces[q + 8] + t * pieces[q + 11]);
        }
        const otherSquare = (t - 0.5) * (t - 0.5) * pieces[q + 20];
        const otherCos = cosOfRoot(otherSquare);
        const otherSin = (t - 0.5) * sincOfRoot(otherSquare);
        let ox = otherCos * pieces[q + 12] + otherSin * pieces[q + 16];
        let oy = otherCos * pieces[q + 13] + otherSin * pieces[q + 17];
        let oz = otherCos * pieces[q + 14] + otherSin * pieces[q + 18];
        let ow = otherCos * pieces[q + 15] + otherSin * pieces[q + 19];
        if (adds[clip] !== 0) {
          const px = w * ox + x * ow + y * oz - z * oy;
          const py = w * oy + y * ow + z * ox - x * oz;
          const pz = w * oz + z * ow + x * oy - y * ox;
          ow = w * ow - x * ox - y * oy - z * oz;
          ox = px;
          oy = py;
          oz = pz;
        }
        const cosine = x * ox + y * oy + z * oz + w * ow;
        const ofClip = (16 * clip) & INDEX_MASK;
        if (terms[ofClip + 8] !== weight) {
          terms[ofClip] = rest;
          terms[ofClip + 8] = weight;
          fillTerms(ofClip);
          fillTerms(ofClip + 8);
        }
        const own = slerpShare(ofClip, 1 - Math.abs(cosine));
        const size = slerpShare(ofClip + 8, 1 - Math.abs(cosine));
        const other = cosine < 0 ? -size : size;
        x = own * x + other * ox;
        y = own * y + other * oy;
        z = own * z + other * oz;
        w = own * w + other * ow;
      }

      const x2 = x + x;
      const y2 = y + y;
      const z2 = z + z;
      const xx = (1 - y * y2 - z * z2) * sx;
      const xy = (x * y2 + w * z2) * sx;
      const xz = (x * z2 - w * y2) * sx;
      const yx = (x * y2 - w * z2) * sy;
      const yy = (1 - x * x2 - z * z2) * sy;
      const yz = (y * z2 + w * x2) * sy;
      const zx = (x * z2 + w * y2) * sz;
      const zy = (y * z2 - w * x2) * sz;
      const zz = (1 - x * x2 - y * y2) * sz;

      const parent = parents[joint] & INDEX_MASK;
      const own = (joint * AFFINE_NUMBERS) & INDEX_MASK;
      const at = (start + 16 * joint) & INDEX_MASK;
      const b0 = binds[own];
      const b1 = binds[own + 1];
      const b2 = binds[own + 2];
      const b3 = binds[own + 3];
      const b4 = binds[own + 4];
      const b5 = binds[own + 5];
      const b6 = binds[own + 6];
      const b7 = binds[own + 7];
      const b8 = binds[own + 8];
      const b9 = binds[own + 9];
      const b10 = binds[own + 10];
      const b11 = binds[own + 11];
      // A row at a time, written out because V8 unrolls no loop.
      let a = worlds[parent];
      let b = worlds[parent + 3];
      let c = worlds[parent + 6];
      let worldX = a * xx + b * xy + c * xz;
      let worldY = a * yx + b * yy + c * yz;
      let worldZ = a * zx + b * zy + c * zz;
      let origin = a * tx + b * ty + c * tz + worlds[parent + 9];
      worlds[own] = worldX;
      worlds[own + 3] = worldY;
      worlds[own + 6] = worldZ;
      worlds[own + 9] = origin;
      out[at] = worldX * b0 + worldY * b1 + worldZ * b2;
      out[at + 4] = worldX * b3 + worldY * b4 + worldZ * b5;
      out[at + 8] = worldX * b6 + worldY * b7 + worldZ * b8;
      out[at + 12] = worldX * b9 + worldY * b10 + worldZ * b11 + origin;

      a = worlds[parent + 1];
      b = worlds[parent + 4];
      c = worlds[parent + 7];
      worldX = a * xx + b * xy + c * xz;
      worldY = a * yx + b * yy + c * yz;
      worldZ = a * zx + b * zy + c * zz;
      origin = a * tx + b * ty + c * tz + worlds[parent + 10];
      worlds[own + 1] = worldX;
      worlds[own + 4] = worldY;
      worlds[own + 7] = worldZ;
      worlds[own + 10] = origin;
      out[at + 1] = worldX * b0 + worldY * b1 + worldZ * b2;
      out[at + 5] = worldX * b3 + worldY * b4 + worldZ * b5;
      out[at + 9] = worldX * b6 + worldY * b7 + worldZ * b8;
      out[at + 13] = worldX * b9 + worldY * b10 + worldZ * b11 + origin;

      a = worlds[parent + 2];
      b = worlds[parent + 5];
      c = worlds[parent + 8];
      worldX = a * xx + b * xy + c * xz;
      worldY = a * yx + b * yy + c * yz;
      worldZ = a * zx + b * zy + c * zz;
      origin = a * tx + b * ty + c * tz + worlds[parent + 11];
      worlds[own + 2] = worldX;
      worlds[own + 5] = worldY;
      worlds[own + 8] = worldZ;
      worlds[own + 11] = origin;
      out[at + 2] = worldX * b0 + worldY * b1 + worldZ * b2;
      out[at + 6] = worldX * b3 + worldY * b4 + worldZ * b5;
      out[at + 10] = worldX * b6 + worldY * b7 + worldZ * b8;
      out[at + 14] = worldX * b9 + worldY * b10 + worldZ * b11 + origin;
      out[at + 3] = 0;
      out[at + 7] = 0;
      out[at + 11] = 0;
      out[at + 15] = 1;
    }
  }

  return (crowd) => {
    const layers = layersOf(crowd);
    for (const [layer, { mask }] of layers.entries()) {
      for (let joint = 0; joint < jointCount; joint++)
        masks[joint * MAX_CLIPS + layer + 1] = mask?.[rig.joints[joint]] ?? 1;
    }
    for (let i = 0; i < crowd.clips.length; i++) {
      for (let clip = 1; clip <= layers.length; clip++) {
        const layer = layers[clip - 1];
        rows[clip] = findRow(layer, i, clip);
        adds[clip] = isAdditive[layer.clips[i]];
        weights[clip] = layer.weights[i];
      }
      poseCharacter(findRow(crowd, i, 0), layers.length + 1, 16 * jointCount * i);
    }
  };
}

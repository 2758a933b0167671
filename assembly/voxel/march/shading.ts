// The colours of a picture, in linear light. Vectors are f32 [x, y, z, 0] or [r, g, b, 0].
// bindings/gpu/shaders/shading.wgsl has the same functions, and a test holds the two pictures together.
import { CHUNK_HEIGHT, META_VSID, NEUTRAL_BRIGHTNESS } from '../layout';
import { isSolid, wordAt } from '../query/lookup';
import {
  STAGED_VIEW,
  VIEW_GROUND,
  VIEW_HORIZON,
  VIEW_PIXEL,
  VIEW_PIXEL_BASE,
  VIEW_SKY_INTENSITY,
  VIEW_SUN_DIRECTION,
  VIEW_SUN_LIGHT,
  VIEW_UP,
  VIEW_ZENITH,
} from './layout';
import { isOpaque } from './lit/materials';
import {
  HIT_CELL,
  HIT_DISTANCE,
  HIT_META,
  HIT_META_INDEX,
  HIT_MIP,
  HIT_NORMAL,
  HIT_POINT,
  HIT_VOXEL_SIZE,
} from './record';

/** The share of the sky's colour that lights a face. */
const SKY_SHARE: f32 = 0.62;
/** How much brighter the sky is on the side of the sun. It tells shaded faces apart. */
const SKY_SUN_SIDE: f32 = 0.22;
const SUN_GLOW: f32 = 0.35;
/** The light lost for each of the three cells around a corner. */
const OCCLUSION_PER_CELL: f32 = 0.24;
/** The number of steps in the middle of the heat map. */
const MIDDLE_STEPS: f32 = 32;
const BORDER_PIXELS: f32 = 1.2;
/** In place of the meta index of a grid whose materials count. */
const NO_GLASS = -1;

const ENCODED_STEPS = 1023;
const LINEAR_OF_BYTE = memory.data(256 * 4);
/** Indexed by the square root of the linear value, which spaces the entries about as sRGB does. */
const BYTE_OF_ROOT = memory.data(ENCODED_STEPS + 1);
// biome-ignore format: one colour a line
const MIP_COLORS = memory.data<f32>([
  0.8, 0.8, 0.8, 0,
  0.1, 0.3, 0.9, 0,
  0.1, 0.7, 0.2, 0,
  0.9, 0.8, 0.1, 0,
  0.9, 0.3, 0.05, 0,
  0.7, 0.1, 0.7, 0,
], 16);

/** Fills the sRGB tables on first use. */
export function prepareColorTables(): void {
  if (load<u8>(BYTE_OF_ROOT + ENCODED_STEPS) !== 0) return;
  let byte = 0;
  for (let value = 0; value < 256; value++) store<f32>(LINEAR_OF_BYTE + value * 4, linearOf(<f32>value / 255));
  for (let index = 0; index <= ENCODED_STEPS; index++) {
    const root = <f32>index / <f32>ENCODED_STEPS;
    while (byte < 255 && linearOf((<f32>byte + 0.5) / 255) <= root * root) byte++;
    store<u8>(BYTE_OF_ROOT + index, byte);
  }
}

function linearOf(encoded: f32): f32 {
  return encoded <= 0.04045 ? encoded / 12.92 : Mathf.pow((encoded + 0.055) / 1.055, 2.4);
}

/** The pixel for a linear colour, as the bytes R, G, B, 255. */
// @inline
export function encodePixel(color: v128): u32 {
  const clamped = f32x4.pmin(f32x4.pmax(f32x4.splat(0), color), f32x4.splat(1));
  const index = i32x4.trunc_sat_f32x4_s(f32x4.nearest(scaled(f32x4.sqrt(clamped), <f32>ENCODED_STEPS)));
  const red: u32 = load<u8>(BYTE_OF_ROOT + i32x4.extract_lane(index, 0));
  const green: u32 = load<u8>(BYTE_OF_ROOT + i32x4.extract_lane(index, 1));
  const blue: u32 = load<u8>(BYTE_OF_ROOT + i32x4.extract_lane(index, 2));
  return red | (green << 8) | (blue << 16) | 0xff000000;
}

// @inline
function channelOf(word: u32, shift: u32): f32 {
  const shown = (((word >> shift) & 0xff) * (word >> 24)) / NEUTRAL_BRIGHTNESS;
  return load<f32>(LINEAR_OF_BYTE + (min<u32>(shown, 255) << 2));
}

// @inline
export function albedoOf(word: u32): v128 {
  return f32x4(channelOf(word, 16), channelOf(word, 8), channelOf(word, 0), 0);
}

// @inline
export function setting(index: i32): f32 {
  return load<f32>(STAGED_VIEW + index * 4);
}

// @inline
export function vectorSetting(index: i32): v128 {
  return f32x4.replace_lane(v128.load(STAGED_VIEW + index * 4), 3, 0);
}

// @inline
export function scaled(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

// @inline
export function dot(a: v128, b: v128): f32 {
  const product = f32x4.mul(a, b);
  return f32x4.extract_lane(product, 0) + f32x4.extract_lane(product, 1) + f32x4.extract_lane(product, 2);
}

// @inline
export function mix(from: v128, to: v128, share: f32): v128 {
  return f32x4.add(from, scaled(f32x4.sub(to, from), share));
}

// @inline
export function skyColor(direction: v128): v128 {
  const height = dot(direction, vectorSetting(VIEW_UP));
  const low: f32 = 1 - abs(height);
  const haze = low * low * low * low;
  const sky = mix(vectorSetting(height > 0 ? VIEW_ZENITH : VIEW_GROUND), vectorSetting(VIEW_HORIZON), haze);
  let glow = max<f32>(dot(direction, vectorSetting(VIEW_SUN_DIRECTION)), 0);
  for (let squaring = 0; squaring < 5; squaring++) glow *= glow;
  return f32x4.add(sky, scaled(vectorSetting(VIEW_SUN_LIGHT), glow * SUN_GLOW));
}

// @inline
export function skyLight(normal: v128): v128 {
  const above = mix(vectorSetting(VIEW_HORIZON), vectorSetting(VIEW_ZENITH), 0.4);
  const light = mix(vectorSetting(VIEW_GROUND), above, 0.5 + 0.5 * dot(normal, vectorSetting(VIEW_UP)));
  const sunSide: f32 = 1 + SKY_SUN_SIDE * dot(normal, vectorSetting(VIEW_SUN_DIRECTION));
  return scaled(light, SKY_SHARE * setting(VIEW_SKY_INTENSITY) * sunSide);
}

/** [x, y, z, w] -> [z, x, y, w]: moves what is on one axis to the next. */
// @inline
function nextAxis(lanes: v128): v128 {
  return v128.shuffle<i32>(lanes, lanes, 2, 0, 1, 3);
}

/** Where the ray meets the voxel, counted from the corner of the block of `sizeMask + 1` voxels around it. */
// @inline
function pointInBlock(record: usize, sizeMask: v128): v128 {
  return f32x4.add(
    f32x4.convert_i32x4_s(v128.and(v128.load(record, HIT_CELL), sizeMask)),
    v128.load(record, HIT_POINT),
  );
}

// @inline
function solidAt(meta: usize, mip: u32, glassGrid: i32, voxel: v128): u32 {
  if (glassGrid !== NO_GLASS) return isOpaque(meta, glassGrid, mip, voxel);
  return isSolid(meta, mip, i32x4.extract_lane(voxel, 0), i32x4.extract_lane(voxel, 1), i32x4.extract_lane(voxel, 2));
}

// @inline
function cornerCells(side: u32, otherSide: u32, corner: u32): f32 {
  return <f32>(side + otherSide + (corner | (side & otherSide)));
}

/** The share of the sky that a point of a face sees, judged by the eight cells around the one in front of the face. */
// @inline
function opennessOf(record: usize, glassGrid: i32): f32 {
  const meta = load<usize>(record, HIT_META);
  const mip = load<u32>(record, HIT_MIP);
  const normal = i32x4.replace_lane(v128.load(record, HIT_NORMAL), 3, 0);
  const front = i32x4.add(v128.load(record, HIT_CELL), i32x4.shl(normal, mip));
  const across = nextAxis(i32x4.abs(normal));
  const along = nextAxis(across);
  const stepAcross = i32x4.shl(across, mip);
  const stepAlong = i32x4.shl(along, mip);
  const left = i32x4.sub(front, stepAcross);
  const right = i32x4.add(front, stepAcross);
  const leftSolid = solidAt(meta, mip, glassGrid, left);
  const rightSolid = solidAt(meta, mip, glassGrid, right);
  const backSolid = solidAt(meta, mip, glassGrid, i32x4.sub(front, stepAlong));
  const aheadSolid = solidAt(meta, mip, glassGrid, i32x4.add(front, stepAlong));
  const backLeft = cornerCells(leftSolid, backSolid, solidAt(meta, mip, glassGrid, i32x4.sub(left, stepAlong)));
  const backRight = cornerCells(rightSolid, backSolid, solidAt(meta, mip, glassGrid, i32x4.sub(right, stepAlong)));
  const aheadLeft = cornerCells(leftSolid, aheadSolid, solidAt(meta, mip, glassGrid, i32x4.add(left, stepAlong)));
  const aheadRight = cornerCells(rightSolid, aheadSolid, solidAt(meta, mip, glassGrid, i32x4.add(right, stepAlong)));

  const point = scaled(pointInBlock(record, i32x4.splat((1 << mip) - 1)), 1 / <f32>(1 << mip));
  const u = dot(point, f32x4.convert_i32x4_s(across));
  const v = dot(point, f32x4.convert_i32x4_s(along));
  const back = backLeft + (backRight - backLeft) * u;
  const ahead = aheadLeft + (aheadRight - aheadLeft) * u;
  return 1 - OCCLUSION_PER_CELL * (back + (ahead - back) * v);
}

export function openness(record: usize): f32 {
  return opennessOf(record, NO_GLASS);
}

/** Glass hides no sky, which takes the colour of each cell to tell. */
export function opennessAmongGlass(record: usize): f32 {
  return opennessOf(record, load<i32>(record, HIT_META_INDEX));
}

export function isOnChunkBorder(record: usize): bool {
  const vsid = wordAt(load<usize>(record, HIT_META), META_VSID);
  const size = i32x4(vsid, vsid, CHUNK_HEIGHT, 0);
  const point = pointInBlock(record, i32x4.sub(size, i32x4.splat(1)));
  const gap = f32x4.pmin(point, f32x4.sub(f32x4.convert_i32x4_s(size), point));
  const pixelSide = setting(VIEW_PIXEL_BASE) + <f32>load<f64>(record, HIT_DISTANCE) * setting(VIEW_PIXEL);
  const pixel = pixelSide / load<f32>(record, HIT_VOXEL_SIZE);
  const inFace = i32x4.eq(v128.load(record, HIT_NORMAL), i32x4.splat(0));
  return (i32x4.bitmask(v128.and(f32x4.lt(gap, f32x4.splat(pixel * BORDER_PIXELS)), inFace)) & 0b111) !== 0;
}

// @inline
export function mipColor(mip: u32): v128 {
  return v128.load(MIP_COLORS + (mip << 4));
}

/** From dark blue over red to pale yellow. */
// @inline
export function heatColor(steps: u32): v128 {
  const heat = <f32>steps / (<f32>steps + MIDDLE_STEPS);
  const square = heat * heat;
  return f32x4(min<f32>(2.5 * square, 1), 1.2 * square * square, 0.02 + 0.5 * heat * (1 - heat) * (1 - heat), 0);
}

// What a sample keeps while its record serves as one ray after another, and what its two kinds of ray share.
// Points are f32, counted from VIEW_ORIGIN.
import { BLOCK_RAYS, MAX_SURFACES, VIEW_ORIGIN } from '../layout';
import { LIFT_PER_DISTANCE, launch } from '../picture';
import { HIT_VOXEL_SIZE, RAY_REACH } from '../record';
import { dot, mix, scaled, setting, vectorSetting } from '../shading';

/** Where the view's ray starts. */
export const FROM = 0;
/** The share of each channel that the glass so far lets through. */
export const THROUGH = 16;
// The last surface: a point just off it, its normal, and what the pixel gets of the light that falls on it.
export const SPOT = 32;
export const NORMAL = 48;
export const REFLECTED = 64;
// A shadow ray: its start, its end if it comes from a point light, and what the pixel gets if it arrives.
export const SHADOW_FROM = 80;
export const SHADOW_TO = 96;
export const SHADOW_THROUGH = 112;
export const SHADOW_LIGHT = 128;
/** From the camera to FROM. */
export const DISTANCE = 144;
/** The share that the fog leaves at the last surface. */
export const CLEAR = 148;
/** LAST_PASSED of the view's ray. */
export const PASSED = 152;
// Flags, a byte each.
export const IS_GOING = 156;
export const IS_LIT = 157;
export const IS_SHADOW_GOING = 158;

const SAMPLE_BYTES = 160;
const SAMPLES = memory.data(BLOCK_RAYS * SAMPLE_BYTES, 16);

/** A ray goes on from this far inside a voxel of glass. It is much less than the lift of a shadow ray. */
export const SINK_PER_VOXEL: f32 = 1e-4;
/** Glass that leaves less than this of every channel ends a ray. */
const FAINTEST: f32 = 0.001;

// @inline
export function sampleAt(index: u32): usize {
  return SAMPLES + index * SAMPLE_BYTES;
}

// @inline
export function launchFrom(record: usize, from: v128, direction: v128, maxDistance: f64): void {
  const originXY = f64x2.promote_low_f32x4(vectorSetting(VIEW_ORIGIN));
  launch(record, originXY, f64x2.splat(setting(VIEW_ORIGIN + 2)), from, direction, maxDistance);
}

/** Leaves the record out of the next march. */
// @inline
export function rest(record: usize): void {
  store<f64>(record, -1, RAY_REACH);
}

/** A share of the hit voxel's side, and what f32 may get wrong in the point of the hit. */
// @inline
export function margin(record: usize, share: f32, from: v128, distance: f32): f32 {
  return load<f32>(record, HIT_VOXEL_SIZE) * share + (sqrt<f32>(dot(from, from)) + distance) * LIFT_PER_DISTANCE;
}

/** What is left of `through` behind a body. Clearer glass tints less, and none at all at an opacity of 0. */
// @inline
export function filtered(through: v128, albedo: v128, opacity: f32): v128 {
  return f32x4.mul(through, scaled(mix(f32x4(1, 1, 1, 0), albedo, sqrt<f32>(opacity)), 1 - opacity));
}

/** Whether a ray ends at its surface of this number, behind which `through` would be left. */
// @inline
export function endsAt(surface: u32, through: v128): bool {
  return surface + 1 >= <u32>MAX_SURFACES || !v128.any_true(f32x4.ge(through, f32x4.splat(FAINTEST)));
}

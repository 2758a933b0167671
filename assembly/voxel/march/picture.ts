// Draws a run of pixels. For each sample the binding calls aimSamples, marches, calls lightSamples, marches the
// shadow rays that this leaves in the records, and calls addSunlight. storePixels ends the run.
import { loadZ, spreadZ } from '../query/lanes';
import {
  DEBUG_CHUNKS,
  DEBUG_MIPS,
  DEBUG_STEPS,
  VIEW_CLIP_W,
  VIEW_CLIP_Z,
  VIEW_DEBUG,
  VIEW_FOG_COLOR,
  VIEW_FOG_DENSITY,
  VIEW_FOG_TINT,
  VIEW_FORWARD,
  VIEW_HEIGHT,
  VIEW_OCCLUSION,
  VIEW_OFFSET,
  VIEW_ORIGIN,
  VIEW_PIXEL,
  VIEW_PIXEL_BASE,
  VIEW_PROJECTED,
  VIEW_RIGHT,
  VIEW_SKY_DEPTH,
  VIEW_SUN_DIRECTION,
  VIEW_SUN_LIGHT,
  VIEW_SUPERSAMPLE,
  VIEW_TOP,
  VIEW_WIDTH,
} from './layout';
import { startRay } from './rays';
import {
  AIM,
  HIT_COLOR,
  HIT_DISTANCE,
  HIT_GRID,
  HIT_MIP,
  HIT_VOXEL_SIZE,
  HIT_WORLD_NORMAL,
  LIGHT_SUM,
  NEAREST,
  NEAREST_DEPTH,
  RAY_ORIGIN,
  RAY_REACH,
  recordAt,
  START_SHIFT,
  STEPS,
  SUNLIGHT,
} from './record';
import {
  albedoOf,
  dot,
  encodePixel,
  heatColor,
  isOnChunkBorder,
  mipColor,
  mix,
  openness,
  prepareColorTables,
  scaled,
  setting,
  skyColor,
  skyLight,
  vectorSetting,
} from './shading';

// A shadow ray starts off its face by these shares of a voxel and of the distance, which f32 cannot round away.
export const LIFT_PER_VOXEL: f32 = 0.004;
export const LIFT_PER_DISTANCE: f32 = 2e-6;
/** Corners lose this much of their occlusion in sunlight too, which keeps them visible there. */
export const SUN_OCCLUSION: f32 = 0.45;

// @inline
export function addLight(record: usize, light: v128): void {
  v128.store(record, f32x4.add(v128.load(record, LIGHT_SUM), light), LIGHT_SUM);
}

/** Starts a ray from an f64 point plus an f32 offset. */
// @inline
export function launch(
  record: usize,
  fromXY: v128,
  fromZ: v128,
  offset: v128,
  direction: v128,
  maxDistance: f64,
): void {
  startRay(
    record,
    f64x2.add(fromXY, f64x2.promote_low_f32x4(offset)),
    f64x2.add(fromZ, f64x2.promote_low_f32x4(spreadZ(offset))),
    f64x2.promote_low_f32x4(direction),
    f64x2.promote_low_f32x4(spreadZ(direction)),
    maxDistance,
  );
}

/** Loads the ray of sample number `sample` for `count` pixels, which are numbered row by row. */
export function aimSamples(firstPixel: u32, count: u32, sample: u32): void {
  prepareColorTables();
  const width = <u32>setting(VIEW_WIDTH);
  const side = <u32>setting(VIEW_SUPERSAMPLE);
  const shiftX = (<f32>(sample % side) + 0.5) / <f32>side - 0.5 * setting(VIEW_WIDTH);
  const shiftY = (<f32>(sample / side) + 0.5) / <f32>side - 0.5 * setting(VIEW_HEIGHT);
  const originXY = f64x2.promote_low_f32x4(vectorSetting(VIEW_ORIGIN));
  const originZ = f64x2.splat(setting(VIEW_ORIGIN + 2));
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const pixel = firstPixel + index;
    const right = scaled(vectorSetting(VIEW_RIGHT), <f32>(pixel % width) + shiftX);
    const offCenter = f32x4.sub(right, scaled(vectorSetting(VIEW_TOP), <f32>(pixel / width) + shiftY));
    const aim = f32x4.add(vectorSetting(VIEW_FORWARD), scaled(offCenter, setting(VIEW_PIXEL)));
    const startShift = scaled(offCenter, setting(VIEW_PIXEL_BASE));
    launch(record, originXY, originZ, f32x4.add(vectorSetting(VIEW_OFFSET), startShift), aim, Infinity);
    v128.store(record, startShift, START_SHIFT);
    v128.store(record, scaled(aim, 1 / sqrt<f32>(dot(aim, aim))), AIM);
    if (sample === 0) {
      v128.store(record, f32x4.splat(0), LIGHT_SUM);
      store<f32>(record, Infinity, NEAREST);
      store<f32>(record, setting(VIEW_PROJECTED) !== 0 ? setting(VIEW_SKY_DEPTH) : Infinity, NEAREST_DEPTH);
    }
  }
}

/** The share of a voxel's colour that the fog leaves. */
// @inline
export function clearAt(distance: f32): f32 {
  const depth = distance * setting(VIEW_FOG_DENSITY);
  return 1 / (1 + depth * depth * depth);
}

// @inline
export function fogColor(direction: v128): v128 {
  return mix(skyColor(direction), vectorSetting(VIEW_FOG_COLOR), setting(VIEW_FOG_TINT));
}

/** Adds the light that needs no shadow ray, and turns the record into that ray. */
function lightSurface(record: usize, direction: v128, distance: f32): void {
  const debug = <i32>setting(VIEW_DEBUG);
  let albedo = debug === DEBUG_MIPS ? mipColor(load<u32>(record, HIT_MIP)) : albedoOf(load<u32>(record, HIT_COLOR));
  if (debug === DEBUG_CHUNKS && isOnChunkBorder(record)) albedo = f32x4(2, 0, 2, 0);
  const open: f32 = setting(VIEW_OCCLUSION) !== 0 ? openness(record) : 1;
  const normal = v128.load(record, HIT_WORLD_NORMAL);
  const sun = vectorSetting(VIEW_SUN_DIRECTION);
  const facing = max<f32>(dot(normal, sun), 0);

  const clear = clearAt(distance);
  const surface = scaled(albedo, clear);
  addLight(record, f32x4.mul(surface, scaled(skyLight(normal), open)));
  if (clear < 1) addLight(record, scaled(fogColor(direction), 1 - clear));
  const sunlight = scaled(vectorSetting(VIEW_SUN_LIGHT), facing * (1 - SUN_OCCLUSION * (1 - open)));
  v128.store(record, f32x4.mul(surface, sunlight), SUNLIGHT);

  const lift = load<f32>(record, HIT_VOXEL_SIZE) * LIFT_PER_VOXEL + distance * LIFT_PER_DISTANCE;
  const offset = f32x4.add(scaled(direction, distance), scaled(normal, lift));
  launch(record, v128.load(record, RAY_ORIGIN), loadZ(record + RAY_ORIGIN), offset, sun, facing > 0 ? Infinity : -1);
}

// @inline
function depthOf(record: usize, direction: v128, distance: f32): f32 {
  if (setting(VIEW_PROJECTED) === 0) return distance;
  const point = f32x4.add(v128.load(record, START_SHIFT), scaled(direction, distance));
  const z = dot(point, vectorSetting(VIEW_CLIP_Z)) + setting(VIEW_CLIP_Z + 3);
  const w = dot(point, vectorSetting(VIEW_CLIP_W)) + setting(VIEW_CLIP_W + 3);
  return min<f32>(max<f32>(z / max<f32>(w, f32.MIN_NORMAL_VALUE), 0), 1);
}

// @inline
export function noteDepth(record: usize, direction: v128, distance: f32): void {
  if (distance < load<f32>(record, NEAREST)) {
    store<f32>(record, distance, NEAREST);
    store<f32>(record, depthOf(record, direction, distance), NEAREST_DEPTH);
  }
}

export function lightSamples(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const direction = v128.load(record, AIM);
    const distance = <f32>load<f64>(record, HIT_DISTANCE);
    noteDepth(record, direction, distance);
    const showsSteps = <i32>setting(VIEW_DEBUG) === DEBUG_STEPS;
    if (showsSteps || load<i32>(record, HIT_GRID) < 0) {
      addLight(record, showsSteps ? heatColor(load<u32>(record, STEPS)) : skyColor(direction));
      store<f64>(record, -1, RAY_REACH);
    } else {
      lightSurface(record, direction, distance);
    }
  }
}

export function addSunlight(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const lit = f64x2.gt(v128.load64_splat(record, RAY_REACH), f64x2.splat(0));
    addLight(record, v128.and(v128.load(record, SUNLIGHT), lit));
  }
}

export function storePixels(count: u32, pixels: usize, depths: usize): void {
  const share: f32 = 1 / (setting(VIEW_SUPERSAMPLE) * setting(VIEW_SUPERSAMPLE));
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    store<u32>(pixels + index * 4, encodePixel(scaled(v128.load(record, LIGHT_SUM), share)));
    store<f32>(depths + index * 4, load<f32>(record, NEAREST_DEPTH));
  }
}

// Follows the view's rays from surface to surface, for a picture with materials or point lights. After aimSamples the
// binding calls beginSamples. Then, for as long as rays go on, it marches them, calls shadeSurfaces, casts the
// shadows of each light as shadows.ts says, and calls aimOnwards.
import { MAX_SURFACES, VIEW_OCCLUSION, VIEW_OFFSET, VIEW_PROJECTED } from '../layout';
import { addLight, clearAt, fogColor, LIFT_PER_VOXEL, noteDepth, SUN_OCCLUSION } from '../picture';
import {
  AIM,
  HIT_COLOR,
  HIT_DISTANCE,
  HIT_GRID,
  HIT_META_INDEX,
  HIT_MIP,
  HIT_WORLD_NORMAL,
  LAST_PASSED,
  recordAt,
  START_SHIFT,
} from '../record';
import {
  albedoOf,
  dot,
  openness,
  opennessAmongGlass,
  scaled,
  setting,
  skyColor,
  skyLight,
  vectorSetting,
} from '../shading';
import { lastPassedAfter } from './bodies';
import { emissionOf, hasMaterials, materialOf, opacityOf } from './materials';
import {
  CLEAR,
  DISTANCE,
  endsAt,
  FROM,
  filtered,
  IS_GOING,
  IS_LIT,
  launchFrom,
  margin,
  NORMAL,
  PASSED,
  REFLECTED,
  rest,
  SINK_PER_VOXEL,
  SPOT,
  sampleAt,
  THROUGH,
} from './sample';

export function beginSamples(count: u32): void {
  for (let index: u32 = 0; index < count; index++) {
    const sample = sampleAt(index);
    v128.store(sample, f32x4.add(vectorSetting(VIEW_OFFSET), v128.load(recordAt(index), START_SHIFT)), FROM);
    v128.store(sample, f32x4(1, 1, 1, 0), THROUGH);
    v128.store(sample, f32x4.splat(0), NORMAL);
    store<f32>(sample, 0, DISTANCE);
    store<f32>(sample, 1, CLEAR);
    store<bool>(sample, true, IS_GOING);
  }
}

// @inline
function opennessOfHit(record: usize): f32 {
  if (setting(VIEW_OCCLUSION) === 0) return 1;
  return hasMaterials(load<u32>(record, HIT_META_INDEX)) ? opennessAmongGlass(record) : openness(record);
}

/** Adds the light that needs no shadow ray, and notes where the ray goes on. */
function shadeSurface(record: usize, sample: usize, surface: u32): void {
  const direction = v128.load(record, AIM);
  const from = v128.load(sample, FROM);
  const step = <f32>load<f64>(record, HIT_DISTANCE);
  const point = f32x4.add(from, scaled(direction, step));
  const distance = load<f32>(sample, DISTANCE) + step;
  const hitNormal = v128.load(record, HIT_WORLD_NORMAL);
  const sunk = scaled(hitNormal, margin(record, SINK_PER_VOXEL, from, step));
  const material = materialOf(load<u32>(record, HIT_META_INDEX), load<u32>(record, HIT_COLOR));
  store<f32>(sample, distance, DISTANCE);
  store<u32>(sample, lastPassedAfter(record), PASSED);
  if (load<u32>(record, HIT_MIP) !== 0 && opacityOf(material) < 1) {
    // A coarse cell of glass is looked at again, voxel by voxel.
    v128.store(sample, f32x4.add(point, sunk), FROM);
    return;
  }

  const albedo = albedoOf(load<u32>(record, HIT_COLOR));
  const through = v128.load(sample, THROUGH);
  const behind = filtered(through, albedo, opacityOf(material));
  const ends = endsAt(surface, behind);
  const opacity: f32 = surface + 1 === <u32>MAX_SURFACES ? 1 : opacityOf(material);
  if (ends || setting(VIEW_PROJECTED) === 0) noteDepth(record, direction, distance);

  // A face that lies flush with that of the glass is hit from within, and has the normal of the glass.
  const isFlush = surface > 0 && dot(hitNormal, hitNormal) === 0;
  const normal = isFlush ? v128.load(sample, NORMAL) : hitNormal;
  const open: f32 = isFlush ? 1 : opennessOfHit(record);
  const clear = clearAt(distance);
  const shown = f32x4.mul(through, scaled(albedo, clear));
  const own = f32x4.add(scaled(skyLight(normal), open * opacity), f32x4.splat(emissionOf(material)));
  const fog = f32x4.mul(through, scaled(fogColor(direction), load<f32>(sample, CLEAR) - clear));
  addLight(record, f32x4.add(f32x4.mul(shown, own), fog));

  v128.store(sample, f32x4.add(point, scaled(normal, margin(record, LIFT_PER_VOXEL, from, step))), SPOT);
  v128.store(sample, normal, NORMAL);
  v128.store(sample, scaled(shown, opacity * (1 - SUN_OCCLUSION * (1 - open))), REFLECTED);
  v128.store(sample, f32x4.sub(point, sunk), FROM);
  v128.store(sample, behind, THROUGH);
  store<f32>(sample, clear, CLEAR);
  store<bool>(sample, !ends, IS_GOING);
  store<bool>(sample, opacity > 0, IS_LIT);
}

/** Returns how many of the samples have a surface for the lights to fall on. */
export function shadeSurfaces(count: u32, surface: u32): u32 {
  let lit: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const sample = sampleAt(index);
    store<bool>(sample, false, IS_LIT);
    if (!load<bool>(sample, IS_GOING)) continue;
    if (load<i32>(record, HIT_GRID) >= 0) {
      shadeSurface(record, sample, surface);
      lit += load<u8>(sample, IS_LIT);
    } else {
      const sky = scaled(skyColor(v128.load(record, AIM)), load<f32>(sample, CLEAR));
      addLight(record, f32x4.mul(v128.load(sample, THROUGH), sky));
      store<bool>(sample, false, IS_GOING);
    }
  }
  return lit;
}

/** Loads the rays that go on behind glass, and returns their number. */
export function aimOnwards(count: u32): u32 {
  let going: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const sample = sampleAt(index);
    if (load<bool>(sample, IS_GOING)) launchFrom(record, v128.load(sample, FROM), v128.load(record, AIM), Infinity);
    else rest(record);
    store<u32>(record, load<u32>(sample, PASSED), LAST_PASSED);
    going += load<u8>(sample, IS_GOING);
  }
  return going;
}

// Adds one light to the samples' surfaces. The binding calls aimShadows and then, for as long as rays are left,
// marches them and calls filterShadows. Light number 0 is the sun, whose rays start at the surface. Those of a point
// light start at the light, so that they can pass the lamp around it.
import {
  LIGHT_COLOR,
  LIGHT_FLOATS,
  LIGHT_POSITION,
  LIGHT_RANGE,
  LIGHT_SHADOWS,
  SUN,
  VIEW_FLOATS,
  VIEW_SHADOWS,
  VIEW_SUN_DIRECTION,
  VIEW_SUN_LIGHT,
} from '../layout';
import { addLight, LIFT_PER_DISTANCE } from '../picture';
import { HIT_COLOR, HIT_DISTANCE, HIT_GRID, HIT_META_INDEX, HIT_WORLD_NORMAL, LAST_PASSED, recordAt } from '../record';
import { albedoOf, dot, mix, scaled, setting, vectorSetting } from '../shading';
import { lastPassedAfter } from './bodies';
import { materialOf, opacityOf } from './materials';
import {
  endsAt,
  filtered,
  IS_LIT,
  IS_SHADOW_GOING,
  launchFrom,
  margin,
  NORMAL,
  REFLECTED,
  rest,
  SHADOW_FROM,
  SHADOW_LIGHT,
  SHADOW_THROUGH,
  SHADOW_TO,
  SINK_PER_VOXEL,
  SPOT,
  sampleAt,
} from './sample';

/** A point light's ray skips this share of its way, so that a light right on a wall or a ceiling still shines. */
const HEAD_START: f32 = 1e-4;

// @inline
function wayOf(sample: usize, light: u32): v128 {
  if (light === SUN) return vectorSetting(VIEW_SUN_DIRECTION);
  return f32x4.sub(v128.load(sample, SHADOW_TO), v128.load(sample, SHADOW_FROM));
}

function launchShadow(record: usize, sample: usize, light: u32): void {
  const way = wayOf(sample, light);
  launchFrom(record, v128.load(sample, SHADOW_FROM), way, light === SUN ? Infinity : <f64>sqrt<f32>(dot(way, way)));
}

/** Notes the ends of the shadow ray, and returns the share of the light that falls on the surface. So does the next. */
// @inline
function faceSun(sample: usize): f32 {
  v128.store(sample, v128.load(sample, SPOT), SHADOW_FROM);
  return dot(v128.load(sample, NORMAL), vectorSetting(VIEW_SUN_DIRECTION));
}

// @inline
function facePointLight(sample: usize, at: i32): f32 {
  const position = vectorSetting(at + LIGHT_POSITION);
  const normal = v128.load(sample, NORMAL);
  const way = f32x4.sub(position, v128.load(sample, SPOT));
  const distance = sqrt<f32>(dot(way, way));
  if (distance === 0 || distance >= setting(at + LIGHT_RANGE)) return 0;
  const to = f32x4.add(v128.load(sample, SPOT), scaled(normal, distance * LIFT_PER_DISTANCE));
  v128.store(sample, mix(position, to, HEAD_START), SHADOW_FROM);
  v128.store(sample, to, SHADOW_TO);
  const share = distance / setting(at + LIGHT_RANGE);
  const fade: f32 = 1 - share * share;
  return (dot(normal, way) / distance) * fade * fade;
}

/** Returns the number of rays to march. A light without shadows is added at once. */
export function aimShadows(count: u32, light: u32): u32 {
  const at = VIEW_FLOATS + (<i32>light - 1) * LIGHT_FLOATS;
  const color = vectorSetting(light === SUN ? VIEW_SUN_LIGHT : at + LIGHT_COLOR);
  const hasShadows = setting(light === SUN ? VIEW_SHADOWS : at + LIGHT_SHADOWS) !== 0;
  let going: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const sample = sampleAt(index);
    const facing: f32 = !load<bool>(sample, IS_LIT) ? 0 : light === SUN ? faceSun(sample) : facePointLight(sample, at);
    store<bool>(sample, facing > 0 && hasShadows, IS_SHADOW_GOING);
    rest(record);
    if (facing <= 0) continue;
    const gain = f32x4.mul(v128.load(sample, REFLECTED), scaled(color, facing));
    if (hasShadows) {
      v128.store(sample, gain, SHADOW_LIGHT);
      v128.store(sample, f32x4(1, 1, 1, 0), SHADOW_THROUGH);
      launchShadow(record, sample, light);
      going++;
    } else {
      addLight(record, gain);
    }
  }
  return going;
}

/** Takes a shadow ray into the body that it has hit, and returns whether any light is left behind that. */
function entersGlass(record: usize, sample: usize, light: u32, surface: u32): bool {
  const color = load<u32>(record, HIT_COLOR);
  const opacity = opacityOf(materialOf(load<u32>(record, HIT_META_INDEX), color));
  if (opacity === 1) return false;
  const through = filtered(v128.load(sample, SHADOW_THROUGH), albedoOf(color), opacity);
  const from = v128.load(sample, SHADOW_FROM);
  const way = wayOf(sample, light);
  const step = <f32>load<f64>(record, HIT_DISTANCE);
  const point = f32x4.add(from, scaled(way, step / sqrt<f32>(dot(way, way))));
  const sunk = scaled(v128.load(record, HIT_WORLD_NORMAL), margin(record, SINK_PER_VOXEL, from, step));
  v128.store(sample, f32x4.sub(point, sunk), SHADOW_FROM);
  v128.store(sample, through, SHADOW_THROUGH);
  store<u32>(record, lastPassedAfter(record), LAST_PASSED);
  return !endsAt(surface, through);
}

/** Adds the light of the rays that have arrived. Returns the number of those that go on behind glass. */
export function filterShadows(count: u32, light: u32, surface: u32): u32 {
  let going: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const record = recordAt(index);
    const sample = sampleAt(index);
    if (!load<bool>(sample, IS_SHADOW_GOING)) continue;
    const hasArrived = load<i32>(record, HIT_GRID) < 0;
    if (hasArrived) addLight(record, f32x4.mul(v128.load(sample, SHADOW_LIGHT), v128.load(sample, SHADOW_THROUGH)));
    const goesOn = !hasArrived && entersGlass(record, sample, light, surface);
    store<bool>(sample, goesOn, IS_SHADOW_GOING);
    if (goesOn) launchShadow(record, sample, light);
    else rest(record);
    going += u32(goesOn);
  }
  return going;
}

// Checks a picture's point lights, and writes them after its other settings.
import * as layout from '../../../assembly/voxel/march/layout.js';
import { expectObject, expectPositive, mustBe } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import { finiteTriple } from '../geometry/arguments.js';
import type { PointLight } from './picture.js';
import { linearColor, readFlag, readIntensity } from './settings.js';

const DEFAULT_RANGE = 32;
/** Keeps the square of a distance within f32. */
const FURTHEST = 1e18;

export function countLights(lights: readonly PointLight[]): number {
  if (!Array.isArray(lights)) throw new TypeError(mustBe('lights', 'an array', lights));
  if (lights.length <= layout.MAX_LIGHTS) return lights.length;
  throw sizeError(
    'too-large',
    `A picture may have ${layout.MAX_LIGHTS} lights, got ${lights.length}: pass the nearest`,
  );
}

/** `view` has its origin and its `shadows` already. */
export function writeLights(view: Float32Array, lights: readonly PointLight[]): void {
  view[layout.VIEW_LIGHT_COUNT] = lights.length;
  for (const [index, light] of lights.entries()) {
    const name = `lights[${index}]`;
    const at = layout.VIEW_FLOATS + index * layout.LIGHT_FLOATS;
    expectObject(name, light);
    const { range = DEFAULT_RANGE, color = 0xffffff } = light;
    for (const [axis, coordinate] of finiteTriple(`${name}.position`, light.position).entries()) {
      const fromOrigin = coordinate - view[layout.VIEW_ORIGIN + axis];
      view[at + layout.LIGHT_POSITION + axis] = Math.min(Math.max(fromOrigin, -FURTHEST), FURTHEST);
    }
    expectPositive(`${name}.range`, range);
    view[at + layout.LIGHT_RANGE] = Math.min(range, FURTHEST);
    const intensity = readIntensity(`${name}.intensity`, light.intensity);
    view.set(linearColor(`${name}.color`, color, intensity), at + layout.LIGHT_COLOR);
    view[at + layout.LIGHT_SHADOWS] = readFlag(`${name}.shadows`, light.shadows) * view[layout.VIEW_SHADOWS];
  }
}

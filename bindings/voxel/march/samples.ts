// The two ways to draw one sample of each pixel of a block, once the kernel has aimed its rays.
import {
  PASS_GLASS,
  PASS_GLOW,
  PURPOSE_ONWARD,
  PURPOSE_SHADOW,
  PURPOSE_VIEW,
  SUN,
  VIEW_DEBUG,
  VIEW_LIGHT_COUNT,
  VIEW_SHADOWS,
} from '../../../assembly/voxel/march/layout.js';
import { NO_MATERIALS } from '../materials/table.js';
import type { Marcher } from './marcher.js';

/** Whether a picture takes the slower way, which knows materials and point lights. Debug views show neither. */
export function isLit(view: Float32Array, materials: Uint32Array): boolean {
  return view[VIEW_DEBUG] === 0 && (view[VIEW_LIGHT_COUNT] > 0 || materials !== NO_MATERIALS);
}

export function drawPlainSamples(marcher: Marcher, view: Float32Array, count: number): void {
  marcher.march(count, PURPOSE_VIEW);
  marcher.kernels.lightSamples(count);
  if (view[VIEW_SHADOWS]) marcher.march(count, PURPOSE_SHADOW);
  marcher.kernels.addSunlight(count);
}

function addLight(marcher: Marcher, count: number, light: number): void {
  // The rays of a point light start at the light, and pass the lamp around it.
  const purpose = light === SUN ? PURPOSE_ONWARD : PURPOSE_ONWARD | PASS_GLOW;
  for (let surface = 0, going = marcher.kernels.aimShadows(count, light); going > 0; surface++) {
    marcher.march(count, surface === 0 ? purpose : purpose | PASS_GLASS);
    going = marcher.kernels.filterShadows(count, light, surface);
  }
}

export function drawLitSamples(marcher: Marcher, view: Float32Array, count: number): void {
  const { kernels } = marcher;
  kernels.beginSamples(count);
  for (let surface = 0, going = count; going > 0; surface++) {
    marcher.march(count, surface === 0 ? PURPOSE_VIEW : PURPOSE_ONWARD | PASS_GLASS);
    if (kernels.shadeSurfaces(count, surface) > 0) {
      for (let light = SUN; light <= view[VIEW_LIGHT_COUNT]; light++) addLight(marcher, count, light);
    }
    going = kernels.aimOnwards(count);
  }
}

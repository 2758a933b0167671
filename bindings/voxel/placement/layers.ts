import { expectInteger, expectObject } from '../../core/arguments.js';

/** @internal */
export const ALL_LAYERS = 0xffffffff;
/** Those of a new grid or instance. */
export const FIRST_LAYER = 1;

/** What a query or a picture takes in. */
export interface LayerOptions {
  /** A 32-bit mask. Only grids and instances that share a bit with it are seen. Default: all bits. */
  layers?: number;
}

/** Takes a mask with or without a sign, since `~2` and `1 << 31` are negative, and returns it without. @internal */
export function checkedLayers(name: string, value: unknown): number {
  expectInteger(name, value, -(2 ** 31), ALL_LAYERS);
  return value >>> 0;
}

/** @internal */
export function readLayers(options: LayerOptions | undefined): number {
  if (options === undefined) return ALL_LAYERS;
  expectObject('options', options);
  return options.layers === undefined ? ALL_LAYERS : checkedLayers('layers', options.layers);
}

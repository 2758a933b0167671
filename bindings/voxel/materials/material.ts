import { RGB_MASK } from '../../../assembly/voxel/layout.js';
import { expectFinite, expectInteger, expectObject, mustBe } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';

/** How the voxels of one colour look, beyond that colour. */
export interface Material {
  /** How much of its own colour a voxel shows without any light. It lights nothing else. 0 for a plain one. */
  emission: number;
  /** From 0 to 1. Below 1, what lies behind shows through, tinted. A run of one colour counts once. */
  opacity: number;
}

export const PLAIN: Readonly<Material> = { emission: 0, opacity: 1 };
const MAX_MATERIALS = 4096;
const MAX_EMISSION = 65504;

export const isAlike = (a: Material, b: Material) => a.emission === b.emission && a.opacity === b.opacity;

function expectUpTo(name: string, value: number, most: number): void {
  expectFinite(name, value, 0);
  if (value > most) throw new RangeError(mustBe(name, `from 0 to ${most}`, value));
}

/** Checks a user's material and stores it. Only those that are not plain are kept. */
export function storeMaterial(materials: Map<number, Material>, color: number, material: Partial<Material>): void {
  expectInteger('color', color, 0, RGB_MASK);
  expectObject('material', material);
  const { emission = PLAIN.emission, opacity = PLAIN.opacity } = material;
  expectUpTo('emission', emission, MAX_EMISSION);
  expectUpTo('opacity', opacity, 1);
  if (isAlike({ emission, opacity }, PLAIN)) materials.delete(color);
  else if (materials.size < MAX_MATERIALS || materials.has(color)) materials.set(color, { emission, opacity });
  else throw sizeError('too-large', `A grid may have ${MAX_MATERIALS} colours with a material`);
}

export const copyMaterials = (materials: ReadonlyMap<number, Material>) =>
  new Map(Array.from(materials, ([color, material]) => [color, { ...material }]));

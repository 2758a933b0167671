// The materials of a .vox file, as far as emission and opacity can say them.
import { RGB_MASK } from '../../../assembly/voxel/layout.js';
import { isAlike, type Material, PLAIN } from '../materials/material.js';
import type { Dictionary, VoxCursor } from './vox-cursor.js';

/** The types of the older MATT chunk, by number. */
const OLD_TYPES = ['_diffuse', '_metal', '_glass', '_emit'];
/** The editor's power slider goes from 0 to 4. */
const MAX_FLUX = 4;
export const MAX_VOX_EMISSION = 1 + MAX_FLUX;
/** For glass and clouds that do not say. */
const DEFAULT_TRANSPARENCY = 0.5;

/** The first of `keys` that holds a number, kept from 0 to `most`. Editors of different ages use different keys. */
function amountOf(attributes: Dictionary, keys: string[], most = 1): number | undefined {
  const amount = keys.map((key) => Number.parseFloat(attributes.get(key) ?? '')).find(Number.isFinite);
  return amount === undefined ? undefined : Math.min(Math.max(amount, 0), most);
}

function materialOf(attributes: Dictionary): Material {
  const type = attributes.get('_type');
  const glow = (amount = 0) => amount * (1 + (amountOf(attributes, ['_flux'], MAX_FLUX) ?? 0));
  const opacity = (keys: string[], unstated: number) => 1 - (amountOf(attributes, keys) ?? unstated);
  if (type === '_emit') return { ...PLAIN, emission: glow(amountOf(attributes, ['_emit', '_weight']) ?? 1) };
  if (type === '_blend')
    return { emission: glow(amountOf(attributes, ['_emit'])), opacity: opacity(['_trans', '_alpha'], 0) };
  if (type !== '_glass' && type !== '_media') return PLAIN;
  return { ...PLAIN, opacity: opacity(['_trans', '_alpha', '_weight'], DEFAULT_TRANSPARENCY) };
}

/** The attributes of a MATL chunk that `materialOf` reads as `material`, if its emission is within the editor's range. */
export function attributesOf({ emission, opacity }: Material): Record<string, string | number> {
  const flux = Math.min(Math.max(Math.ceil(emission) - 1, 0), MAX_FLUX);
  const glow = emission > 0 ? { _emit: Math.min(emission / (1 + flux), 1), _flux: flux } : undefined;
  const clearness = opacity < 1 ? { _trans: 1 - opacity, _alpha: 1 - opacity } : undefined;
  return { _type: glow && clearness ? '_blend' : glow ? '_emit' : '_glass', ...glow, ...clearness };
}

/** Reads a MATL or MATT chunk. */
export function readMaterial(cursor: VoxCursor): [colorIndex: number, material: Material] {
  // Number 256 stands for index 0.
  const colorIndex = cursor.int() & 0xff;
  if (cursor.id === 'MATL') return [colorIndex, materialOf(cursor.dictionary())];
  const attributes = { _type: OLD_TYPES[cursor.int()], _weight: String(cursor.float()) };
  return [colorIndex, materialOf(new Map(Object.entries(attributes)))];
}

/** A grid has materials by colour, so of several palette entries of one colour, the most used decides. */
export function materialsByColor(
  { materials, uses }: { materials: Map<number, Material>; uses: Uint32Array },
  palette: Uint32Array,
  warnings: string[],
): Map<number, Material> {
  const chosen = new Map<number, Material>();
  const overruled: number[] = [];
  for (const index of [...uses.keys()].filter((index) => uses[index] > 0).sort((a, b) => uses[b] - uses[a])) {
    const [color, material] = [palette[index] & RGB_MASK, materials.get(index) ?? PLAIN];
    if (!chosen.has(color)) chosen.set(color, material);
    else if (!isAlike(chosen.get(color) as Material, material)) overruled.push(index);
  }
  if (overruled.length > 0) {
    warnings.push(
      `These palette entries take the material of a more used one of the same colour: ${overruled.join(', ')}`,
    );
  }
  return new Map([...chosen].filter(([, material]) => !isAlike(material, PLAIN)));
}

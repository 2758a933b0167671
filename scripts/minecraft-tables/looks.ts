// Decides what each block state is: a whole cube on one of two layers, or nothing.
import { colorOf } from './colors.js';
import type { State } from './sources.js';

/** The layer, or 0 for nothing; the colour; the opacity; the emission. */
export type Look = [number, number, number, number];

/** A body walks over what is no higher than this, such as a carpet or a trapdoor on the floor. */
const LOW = 3 / 16;
/** A body stands inside these, so a cube in their place would close the way. */
const PANELS = /^ladder|door\[.*open=true/;
const WATERY = /^(water|bubble_column|kelp|kelp_plant|seagrass|tall_seagrass)(\[|$)|waterlogged=true/;
/** These stop nobody, and fill enough of their cube to be drawn as one. */
const BULKY = /^(lava|fire|soul_fire|nether_portal|end_portal|end_gateway|cobweb|powder_snow|sugar_cane)$/;

const OPACITIES: [RegExp, number][] = [
  [/^barrier$/, 0],
  [/^glass/, 0.15],
  [/glass/, 0.45],
  [/^(water|ice|frosted_ice|slime_block|honey_block|nether_portal|fire)$/, 0.6],
];
const EMISSIONS: [RegExp, number][] = [
  [/^(lava|nether_portal|glowstone|shroomlight|beacon|conduit|end_rod)$|(fire|lantern|froglight)$/, 0.9],
  [/^magma_block$/, 0.4],
];

function cube(layer: number, name: string, isSnowy = false): Look {
  const valueIn = (rules: [RegExp, number][]) => rules.find(([names]) => names.test(name))?.[1];
  return [layer, colorOf(name, isSnowy), valueIn(OPACITIES) ?? 1, valueIn(EMISSIONS) ?? 0];
}

export function lookOf({ name, properties, top }: State): Look {
  // A wall with neither post nor sides has no shape, but the game never leaves one so.
  const isHigh = top > LOW || name.endsWith('_wall');
  if (isHigh && !PANELS.test(name + properties)) return cube(1, name, properties.includes('snowy=true'));
  if (WATERY.test(name + properties)) return cube(2, 'water');
  return BULKY.test(name) ? cube(2, name) : [0, 0, 1, 0];
}

// How each block state shows in a scene.
import { expectInteger, mustBe } from '../../core/arguments.js';
import { MAX_STATE } from '../packets/chunk.js';
import { LOOKS, PATTERNS, STATE_LOOKS } from './generated.js';

/** Colours by block state, as 0xRRGGBB: a Map, a list or an object. A state that is left out, or is -1, keeps its own. */
export type BlockColors =
  ReadonlyMap<number, number> | ArrayLike<number | undefined> | Readonly<Record<number, number>>;

/** Blocks that stop a body, and the other ones that are drawn. */
export const LAYERS = [1, 2] as const;
const UNKNOWN_COLOR = 0x8a8a8a;
const NOTHING = -1;
/** Asks the grid for a slight grain, without which a landscape of one colour shows neither its steps nor its scale. */
const GRAINED = 0x1000000;

interface Material {
  opacity: number;
  emission: number;
}

/** The states of one layer. */
export interface LayerLooks {
  /** By state: 0xRRGGBB, with `GRAINED` if it is opaque, or -1 where the layer has nothing. */
  readonly colors: Int32Array;
  /** By colour, for those that glow or let light through. */
  readonly materials: Map<number, Material>;
}

/** The number of each state's look. */
function decodeStates(protocol: number): number[] {
  const numbersIn = (text: string) => text.split(/[.*]/).map((number) => Number.parseInt(number, 36));
  const patterns = PATTERNS.split(' ').map(numbersIn);
  const looks = [];
  for (const [pattern, count = 1] of STATE_LOOKS[protocol].split(' ').map(numbersIn)) {
    for (let at = 0; at < count; at++) looks.push(patterns[pattern][at % patterns[pattern].length]);
  }
  return looks;
}

/** A copy of the pairs of a state and a colour. */
export function checkedColors(colors: BlockColors | undefined): Map<number, number> {
  const checked = new Map<number, number>();
  if (colors === undefined) return checked;
  if (typeof colors !== 'object' || colors === null)
    throw new TypeError(mustBe('colors', 'a Map, a list or an object', colors));
  for (const [key, color] of colors instanceof Map ? colors : Object.entries(colors)) {
    if (color === undefined || color === NOTHING) continue;
    const state = typeof key === 'string' && /^\d+$/.test(key) ? Number(key) : key;
    expectInteger('a state in colors', state, 0, MAX_STATE);
    expectInteger(`colors[${state}]`, color, 0, 0xffffff);
    checked.set(state, color);
  }
  return checked;
}

function createLooks(protocol: number, own: ReadonlyMap<number, number>): LayerLooks[] {
  const layers = LAYERS.map((layer) => ({
    colors: new Int32Array(MAX_STATE + 1).fill(layer === 1 ? UNKNOWN_COLOR + GRAINED : NOTHING),
    materials: new Map<number, Material>(),
  }));
  const states = decodeStates(protocol);
  for (const [state, color] of own) if (state >= states.length) layers[0].colors[state] = color + GRAINED;
  states.forEach((look, state) => {
    const [layer, color, opacity, emission] = LOOKS[look];
    layers[0].colors[state] = NOTHING;
    if (layer === 0 && !own.has(state)) return;
    // What the table leaves out stops nobody.
    const { colors, materials } = layers[layer === 1 ? 0 : 1];
    const shown = own.get(state) ?? color;
    colors[state] = opacity < 1 ? shown : shown + GRAINED;
    if (opacity < 1 || emission > 0) materials.set(shown, { opacity, emission });
  });
  return layers;
}

const shared = /* @__PURE__ */ new Map<number, LayerLooks[]>();

/** For each of `LAYERS`. Worlds without colours of their own share them. */
export function looksOf(protocol: number, own: ReadonlyMap<number, number>): LayerLooks[] {
  if (own.size > 0) return createLooks(protocol, own);
  const looks = shared.get(protocol) ?? createLooks(protocol, own);
  shared.set(protocol, looks);
  return looks;
}

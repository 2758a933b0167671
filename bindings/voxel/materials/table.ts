// The materials of all grids in one table, for both back ends. assembly/voxel/march/layout.ts describes its words.
import {
  MATERIAL_EMISSION,
  MATERIAL_OPACITY,
  MATERIAL_STARTS,
  MATERIAL_WORDS,
} from '../../../assembly/voxel/march/layout.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import type { GridState, SceneState } from '../storage/scene-state.js';

type MaterialTable = Uint32Array<ArrayBuffer>;

/** The table of every scene without materials. */
export const NO_MATERIALS: MaterialTable = /* @__PURE__ */ new Uint32Array(1);

const tables = /* @__PURE__ */ new WeakMap<SceneState, { version: number; table: MaterialTable }>();

function pack(grids: readonly GridState[]): MaterialTable {
  const count = grids.reduce((sum, { materials }) => sum + materials.size, 0);
  if (count === 0) return NO_MATERIALS;
  let at = MATERIAL_STARTS + grids.length + 1;
  const table = new Uint32Array(at + count * MATERIAL_WORDS);
  const floats = new Float32Array(table.buffer);
  table[0] = grids.length;
  table[MATERIAL_STARTS] = at;
  for (const [metaIndex, { materials }] of grids.entries()) {
    for (const [color, { emission, opacity }] of [...materials].sort(([a], [b]) => a - b)) {
      table[at] = color;
      floats[at + MATERIAL_EMISSION] = emission;
      floats[at + MATERIAL_OPACITY] = opacity;
      at += MATERIAL_WORDS;
    }
    table[MATERIAL_STARTS + metaIndex + 1] = at;
  }
  return table;
}

/** The same array until a material or the set of grids changes. */
export function materialTableOf(state: SceneState): MaterialTable {
  if (state.materialVersion === 0) return NO_MATERIALS;
  const version = state.materialVersion + boxesOf(state).gridsVersion;
  let packed = tables.get(state);
  if (packed?.version !== version) {
    packed = { version, table: pack(state.grids) };
    tables.set(state, packed);
  }
  return packed.table;
}

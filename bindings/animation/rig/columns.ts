// The kinds of array that a crowd has, and the errors that name a bad item in one.
import { MAX_LAYERS, MAX_TURNS } from '../../../assembly/animation/layout.js';
import { LAST_ROW_TOLERANCE, MAX_MAGNITUDE } from '../../../assembly/animation/tolerances.js';
import { mustBe } from '../../core/arguments.js';
import type { Checks } from './kernel.js';

export type ColumnArray = Uint32Array | Float32Array;

/** What is wrong with the item that starts at `at`, in the array called `name`. */
type Explain = (name: string, array: ColumnArray, at: number, clipCount: number) => [code: string, cause: string];

interface Kind {
  readonly type: 'Uint32Array' | 'Float32Array';
  /** Numbers in one item. */
  readonly width: number;
  readonly item: 'character' | 'node';
  readonly check: keyof Checks;
  readonly explain: Explain;
}

/** One array of a crowd. Names are made once, so that a good call builds no string. */
export interface Column extends Kind {
  /** As in "blend[2].times". */
  readonly name: string;
  /** As in "layer 2, ". */
  readonly owner: string;
}

const notFinite: Explain = (name, array, at) => ['not-finite', mustBe(`${name}[${at}]`, 'finite', array[at])];

const badClip: Explain = (name, array, at, clipCount) => [
  'clip-out-of-range',
  mustBe(`${name}[${at}]`, `below the count of clips, ${clipCount}`, array[at]),
];

const badShare: Explain = (name, array, at) => ['bad-mask', mustBe(`${name}[${at}]`, 'from 0 to 1', array[at])];

const badTurn: Explain = (name, array, at) => {
  const bad = array.subarray(at, at + 4).findIndex((value) => !(Math.abs(value) <= MAX_MAGNITUDE));
  if (bad < 0) return ['zero-quaternion', `the quaternion at ${name}[${at}] is zero; no turn is 0, 0, 0, 1`];
  return ['not-finite', mustBe(`${name}[${at + bad}]`, 'from -1e18 to 1e18', array[at + bad])];
};

const badPlacement: Explain = (name, array, at, clipCount) => {
  const bad = array.subarray(at, at + 16).findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) return notFinite(name, array, at + bad, clipCount);
  const row = [3, 7, 11, 15].map((i) => array[at + i]).join(', ');
  const expected = `column-major with the last row 0, 0, 0, 1, within ${LAST_ROW_TOLERANCE}`;
  return ['not-affine', `the matrix at ${name}[${at}] must be ${expected}, got ${row}`];
};

const FLOATS: Kind = { type: 'Float32Array', width: 1, item: 'character', check: 'findNonFinite', explain: notFinite };

function layerColumns(name: string, owner: string) {
  const column = (field: string, kind?: Partial<Kind>): Column => ({
    ...FLOATS,
    ...kind,
    name: name === '' ? field : `${name}.${field}`,
    owner,
  });
  return {
    name,
    clips: column('clips', { type: 'Uint32Array', check: 'findBadClip', explain: badClip }),
    times: column('times'),
    weights: column('weights'),
    mask: column('mask', { item: 'node', check: 'findBadShare', explain: badShare }),
  };
}

function turnColumns(index: number) {
  const name = `turns[${index}]`;
  const kind: Kind = { ...FLOATS, width: 4, check: 'findBadTurn', explain: badTurn };
  return { name, node: `${name}.node`, rotations: { ...kind, name: `${name}.rotations`, owner: `turn ${index}, ` } };
}

function allColumns() {
  const placement: Kind = { ...FLOATS, width: 16, check: 'findBadPlacement', explain: badPlacement };
  return {
    own: layerColumns('', ''),
    onlyLayer: layerColumns('blend', 'layer 0, '),
    layers: Array.from({ length: MAX_LAYERS }, (_, i) => layerColumns(`blend[${i}]`, `layer ${i}, `)),
    turns: Array.from({ length: MAX_TURNS }, (_, i) => turnColumns(i)),
    placements: { ...placement, name: 'placements', owner: '' },
    seconds: { ...FLOATS, name: 'seconds', owner: '' },
  };
}

export type LayerColumns = ReturnType<typeof layerColumns>;

let made: ReturnType<typeof allColumns> | undefined;

export function columns(): ReturnType<typeof allColumns> {
  made ??= allColumns();
  return made;
}

export function badItem(column: Column, array: ColumnArray, index: number, clipCount: number): RangeError {
  const [code, cause] = column.explain(column.name, array, index * column.width, clipCount);
  const message = `${column.owner}${column.item} ${index}: ${cause}`;
  return Object.assign(new RangeError(message), { code, index, path: column.name });
}

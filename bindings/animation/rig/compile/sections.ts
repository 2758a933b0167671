// Divides a band into sections. A clip stores a section whole: a row for each key time if something in it moves, one row
// if it only differs from the rest pose, and otherwise nothing. Each section costs a little time, so properties share
// one until too much of what is stored would be filler.
import {
  ARC_BYTES,
  CUBIC_BYTES,
  KIND_ARCS,
  KIND_CUBICS,
  KIND_LINES,
  KIND_SPLINES,
  LANES,
  LINE_BYTES,
  SPLINE_BYTES,
} from '../../../../assembly/animation/layout.js';
import type { Band } from './bands.js';
import { numbersIn, type Property } from './properties.js';

const KINDS = [
  { kind: KIND_LINES, pieceBytes: LINE_BYTES },
  { kind: KIND_CUBICS, pieceBytes: CUBIC_BYTES },
  { kind: KIND_ARCS, pieceBytes: ARC_BYTES },
  { kind: KIND_SPLINES, pieceBytes: SPLINE_BYTES },
];
/** Filler may take this share of what is needed, */
const FILLER_SHARE = 0.5;
/** and in a whole sheet this many bytes besides, so that a small rig is not divided at all. */
const FILLER_BYTES = 2 ** 19;
/** A cut leaves at least this share of the properties on either side, which bounds the depth of the planning. */
const LEAST_PART = 1 / 8;

export interface Section {
  readonly kind: number;
  readonly pieceBytes: number;
  readonly pieces: number;
  /** In the band's order, in which the nodes of a mask lie together. */
  readonly properties: readonly Property[];
  /** By clip, how many rows it stores. */
  readonly rows: ReadonlyMap<number, number>;
}

interface Member {
  property: Property;
  rank: number;
  numbers: number;
  /** Each clip that has a channel, and the rows that it needs. */
  needs: [clip: number, rows: number][];
  ownRows: number;
}

function kindOf({ width, channels }: Property): number {
  const isCubic = [...channels.values()].some(({ interpolation }) => interpolation === 'CUBICSPLINE');
  if (width === 'quaternion') return isCubic ? KIND_SPLINES : KIND_ARCS;
  return isCubic ? KIND_CUBICS : KIND_LINES;
}

function memberOf(property: Property, rank: number, { timelines }: Band): Member {
  const needs = Array.from(property.channels, ([clip, { times }]): [number, number] => [
    clip,
    times.length === 1 ? 1 : (timelines.get(clip) ?? times).length + 1,
  ]);
  const ownRows = needs.reduce((sum, [, rows]) => sum + rows, 0);
  return { property, rank, numbers: numbersIn(property), needs, ownRows };
}

/** `sizes[i]` counts the numbers that one section of the members 0 to i would store. */
function gather(members: readonly Member[]): { rows: Map<number, number>; sizes: number[] } {
  const rows = new Map<number, number>();
  let [allRows, numbers] = [0, 0];
  const sizes = members.map((member) => {
    for (const [clip, needed] of member.needs) {
      const before = rows.get(clip) ?? 0;
      if (needed <= before) continue;
      allRows += needed - before;
      rows.set(clip, needed);
    }
    numbers += member.numbers;
    return allRows * numbers;
  });
  return { rows, sizes };
}

/** `spare` is how many numbers of filler each member may have, beyond its share. */
function divide(members: readonly Member[], spare: number): (readonly Member[])[] {
  const count = members.length;
  const heads = gather(members).sizes;
  const needed = members.reduce((sum, { ownRows, numbers }) => sum + ownRows * numbers, 0);
  if (heads[count - 1] <= (1 + FILLER_SHARE) * needed + spare * count) return [members];
  const tails = gather([...members].reverse()).sizes;
  const sizeIfCutAt = (cut: number) => heads[cut - 1] + tails[count - cut - 1];
  const least = Math.ceil(count * LEAST_PART);
  let best = count >> 1;
  for (let cut = least; cut <= count - least; cut++) if (sizeIfCutAt(cut) < sizeIfCutAt(best)) best = cut;
  return [members.slice(0, best), members.slice(best)].flatMap((part) => divide(part, spare));
}

/** Properties that the same clips move need as many rows, so this brings them together. */
function byNeeds(a: Member, b: Member): number {
  return a.ownRows - b.ownRows || (a.needs[0]?.[0] ?? 0) - (b.needs[0]?.[0] ?? 0);
}

/** `propertyCount` is that of the whole sheet. */
export function planSections(band: Band, propertyCount: number): Section[] {
  const all = band.properties.map((property, rank) => memberOf(property, rank, band));
  return KINDS.flatMap(({ kind, pieceBytes }) => {
    const members = all.filter(({ property }) => kindOf(property) === kind).sort(byNeeds);
    if (members.length === 0) return [];
    return divide(members, (FILLER_BYTES * LANES) / pieceBytes / propertyCount).map((part) => ({
      kind,
      pieceBytes,
      pieces: Math.ceil(part.reduce((sum, { numbers }) => sum + numbers, 0) / LANES),
      properties: [...part].sort((a, b) => a.rank - b.rank).map(({ property }) => property),
      rows: gather(part).rows,
    }));
  });
}

import { changeSection, SECTION_BLOCKS, type Section } from './section.js';

/** The blocks of one chunk. It never changes, so two that are the same object, or share a section, agree there. */
export interface Column {
  readonly x: number;
  readonly z: number;
  /** The y of the first section, in sections. */
  readonly bottom: number;
  readonly sections: readonly Section[];
}

/** Chunks lie from minus this to one below it, which is as far as the game's packets can name their sections. */
export const CHUNK_LIMIT = 2 ** 21;

/** Different for all chunks within the limit. */
export const keyOf = (x: number, z: number) => x * (2 * CHUNK_LIMIT) + z;

export const isWithinLimit = (x: number, z: number) =>
  x >= -CHUNK_LIMIT && x < CHUNK_LIMIT && z >= -CHUNK_LIMIT && z < CHUNK_LIMIT;

/** A block's place in its chunk. It is negative below y = 0. */
export const cellOf = (x: number, y: number, z: number) => (y << 8) | ((z & 15) << 4) | (x & 15);

/** What a section takes besides its longs, and a column for each section. They are estimates, for limits. */
const SECTION_BYTES = 300;
const REFERENCE_BYTES = 8;
/** A section of one state, other than air, takes no room here, but does in a scene. */
const FILLED_BYTES = 600;

/** About how much memory a column takes, without the sections that it shares with `older`. */
export function bytesOf(column: Column | undefined, older?: Column): number {
  if (column === undefined) return 0;
  return column.sections.reduce<number>((sum, section, level) => {
    if (section === 0 || section === older?.sections[level]) return sum + REFERENCE_BYTES;
    if (typeof section === 'number') return sum + FILLED_BYTES;
    return sum + SECTION_BYTES + REFERENCE_BYTES * (section.palette?.length ?? 0) + section.longs.length;
  }, SECTION_BYTES);
}

/** `changes` are pairs of a cell and a state, in order. As in the game, those above or below the world do nothing. */
export function changeBlocks(column: Column, changes: readonly number[]): Column {
  const byLevel: number[][] = [];
  for (let at = 0; at < changes.length; at += 2) {
    const level = (changes[at] >> 12) - column.bottom;
    if (level < 0 || level >= column.sections.length) continue;
    byLevel[level] ??= [];
    byLevel[level].push(changes[at] & (SECTION_BLOCKS - 1), changes[at + 1]);
  }
  if (byLevel.length === 0) return column;
  const sections = column.sections.map((section, level) => {
    const own = byLevel[level];
    if (own === undefined) return section;
    return changeSection(section, (states) => {
      for (let at = 0; at < own.length; at += 2) states[own[at]] = own[at + 1];
    });
  });
  return { ...column, sections };
}

// Writes a sheet of assembly/animation/layout.ts: its poses, its sections, and each clip's entries, timelines and rows.
import {
  ENTRY_BYTES,
  ENTRY_PIECES,
  ENTRY_ROW_BYTES,
  ENTRY_SECTION,
  ENTRY_TIMELINE,
  LANES,
  NO_SECTION,
  SEARCH_WIDTH,
  SECTION_BYTES,
  SECTION_KIND,
  SECTION_POSE,
  SECTION_REST,
  SECTION_STARTS_BAND,
  SHEET_BYTES,
  SHEET_ENTRIES,
  SHEET_POSE,
  SHEET_POSE_BYTES,
  SHEET_SECTIONS,
  SHEET_SECTIONS_END,
  TIMELINE_COUNT,
  TIMELINE_TIMES,
  VECTOR_BYTES,
} from '../../../../assembly/animation/layout.js';
import type { ImageWriter } from '../../../core/image-writer.js';
import type { Keyframes } from '../../tracks/keyframes.js';
import { writeKeyframes } from '../../tracks/pieces.js';
import { type Band, planBands } from './bands.js';
import { keyframesIn, numbersIn, type Property } from './properties.js';
import { RowWriter } from './row-writer.js';
import { planSections, type Section } from './sections.js';
import type { Span } from './spans.js';

/** What one piece fills of a pose. */
const QUAD_BYTES = LANES * VECTOR_BYTES;
const NO_TIMES = /* @__PURE__ */ new Float32Array(0);

export interface Sheet {
  offset: number;
  /** Where each property is sampled, in the order of the pose. */
  spans: Map<Property, Span>;
}

interface PlacedSection extends Section {
  offset: number;
}

/** Where a section's pieces lie. */
interface Rows {
  pieces: number;
  /** 0 for a single row. */
  rowBytes: number;
}

interface Entry extends Rows {
  section: number;
  timeline: number;
}

const bytesOf = ({ pieces, pieceBytes }: Section) => pieces * pieceBytes;

function writeTimeline(image: ImageWriter, times: Float32Array): number {
  const offset = image.reserve(TIMELINE_TIMES + 4 * (times.length + SEARCH_WIDTH));
  image.later(() => {
    const { floats } = image;
    const first = (offset + TIMELINE_TIMES) / 4;
    image.i32(offset + TIMELINE_COUNT, times.length);
    floats[first - 1] = -Infinity;
    floats.set(times, first);
    floats.fill(Infinity, first + times.length, first + times.length + SEARCH_WIDTH);
  });
  return offset;
}

function writeRows(
  image: ImageWriter,
  section: Section,
  { pieces, rowBytes }: Rows,
  timeline: Float32Array,
  keysOf: (property: Property) => Keyframes,
): void {
  image.later(() => {
    let next = 0;
    const nextWord = () => (pieces + Math.floor(next / LANES) * section.pieceBytes) / 4 + (next++ % LANES);
    for (const property of section.properties) {
      const words = Array.from({ length: numbersIn(property) }, nextWord);
      const column = { timeline, rowWords: rowBytes / 4, isRotation: property.width === 'quaternion', words };
      const keyframes = keysOf(property);
      writeKeyframes(new RowWriter(image.floats, column, keyframes), keyframes, property.width);
    }
  });
}

/** Writes what one clip stores of a band. The sections that move share their rows, so that a sample reads one block. */
function writeClip(
  image: ImageWriter,
  band: Band,
  sections: PlacedSection[],
  clip: number,
  isAdditive: boolean,
): Entry[] {
  const times = band.timelines.get(clip) ?? NO_TIMES;
  const timeline = writeTimeline(image, times);
  const moves = ({ rows }: Section) => rows.get(clip) !== 1;
  const rowBytes = sections.filter(moves).reduce((sum, section) => sum + bytesOf(section), 0);
  let next = image.reserve((times.length + 1) * rowBytes);
  return sections.map((section) => {
    const rows = moves(section) ? { pieces: next, rowBytes } : { pieces: image.reserve(bytesOf(section)), rowBytes: 0 };
    if (moves(section)) next += bytesOf(section);
    writeRows(image, section, rows, moves(section) ? times : NO_TIMES, (each) => keyframesIn(each, clip, isAdditive));
    return { section: section.offset, timeline, ...rows };
  });
}

function sectionsByClip(sections: readonly PlacedSection[]): Map<number, PlacedSection[]> {
  const byClip = new Map<number, PlacedSection[]>();
  for (const section of sections) {
    for (const clip of section.rows.keys()) {
      const stored = byClip.get(clip) ?? [];
      stored.push(section);
      byClip.set(clip, stored);
    }
  }
  return byClip;
}

/** Returns the offset of the table by clip. */
function writeEntries(image: ImageWriter, entriesByClip: readonly Entry[][]): number {
  const last: Entry = { section: NO_SECTION, pieces: 0, rowBytes: 0, timeline: writeTimeline(image, NO_TIMES) };
  const table = image.reserve(4 * (entriesByClip.length + 1));
  const first = image.reserve(entriesByClip.reduce((sum, { length }) => sum + length + 1, 0) * ENTRY_BYTES);
  image.later(() => {
    let at = first;
    for (const [clip, entries] of entriesByClip.entries()) {
      image.i32(table + 4 * clip, at);
      for (const { section, pieces, rowBytes, timeline } of [...entries, last]) {
        image.i32(at + ENTRY_SECTION, section);
        image.i32(at + ENTRY_PIECES, pieces);
        image.i32(at + ENTRY_ROW_BYTES, rowBytes);
        image.i32(at + ENTRY_TIMELINE, timeline);
        at += ENTRY_BYTES;
      }
    }
    image.i32(table + 4 * entriesByClip.length, at);
  });
  return table;
}

function writeSection(image: ImageWriter, section: PlacedSection, pose: number, startsBand: boolean): void {
  const rest = image.reserve(bytesOf(section));
  writeRows(image, section, { pieces: rest, rowBytes: 0 }, NO_TIMES, (property) => property.rest);
  image.record(section.offset, {
    [SECTION_KIND]: section.kind,
    [SECTION_STARTS_BAND]: Number(startsBand),
    [SECTION_POSE]: pose,
    [SECTION_REST]: rest,
  });
}

/** `isAdditive` is by clip. */
export function writeSheet(image: ImageWriter, properties: readonly Property[], isAdditive: readonly boolean[]): Sheet {
  const plans = planBands(properties).map((band) => ({ band, sections: planSections(band, properties.length) }));
  const allSections = plans.flatMap(({ sections }) => sections);
  const poseBytes = allSections.reduce((sum, { pieces }) => sum + pieces * QUAD_BYTES, 0);
  const offset = image.reserve(SHEET_BYTES);
  const firstSection = image.reserve(allSections.length * SECTION_BYTES);
  const pose = image.reserve(2 * poseBytes);

  const spans = new Map<Property, Span>();
  // The rest clip comes last, and has no entries.
  const entriesByClip = Array.from({ length: isAdditive.length + 1 }, (): Entry[] => []);
  let [nextSection, nextPose] = [firstSection, pose];
  for (const { band, sections } of plans) {
    const placed = sections.map((section, i) => ({ ...section, offset: nextSection + i * SECTION_BYTES }));
    nextSection += placed.length * SECTION_BYTES;
    for (const section of placed) {
      writeSection(image, section, nextPose, section === placed[0]);
      let start = nextPose;
      for (const property of section.properties) {
        const end = start + numbersIn(property) * VECTOR_BYTES;
        spans.set(property, { section: section.offset, start, end, node: property.node });
        start = end;
      }
      nextPose += section.pieces * QUAD_BYTES;
    }
    for (const [clip, stored] of sectionsByClip(placed)) {
      for (const entry of writeClip(image, band, stored, clip, isAdditive[clip])) entriesByClip[clip].push(entry);
    }
  }
  image.record(offset, {
    [SHEET_SECTIONS]: firstSection,
    [SHEET_SECTIONS_END]: nextSection,
    [SHEET_ENTRIES]: writeEntries(image, entriesByClip),
    [SHEET_POSE]: pose,
    [SHEET_POSE_BYTES]: poseBytes,
  });
  return { offset, spans };
}

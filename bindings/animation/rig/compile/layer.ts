// Writes a layer of assembly/animation/layout.ts: its poses, its bands, and their timelines and rows.
import {
  BAND_BYTES,
  BAND_IS_CUBIC,
  BAND_NUMBERS,
  BAND_NUMBERS_END,
  BAND_ROTATIONS,
  BAND_ROTATIONS_END,
  BAND_ROW_BYTES,
  BAND_TIMELINES,
  LANES,
  LAYER_BANDS,
  LAYER_BANDS_END,
  LAYER_BYTES,
  LAYER_OTHER_POSE,
  LAYER_POSE,
  LAYER_ROTATIONS,
  LAYER_ROTATIONS_END,
  LINE_BYTES,
  ROW_DURATION,
  ROW_PIECES,
  SEARCH_WIDTH,
  TIMELINE_COUNT,
  TIMELINE_ROWS,
  TIMELINE_TIMES,
  VECTOR_BYTES,
} from '../../../../assembly/animation/layout.js';
import { writeKeyframes } from '../../tracks/pieces.js';
import { type Band, planBands } from './bands.js';
import type { ImageWriter } from './image-writer.js';
import { expectAtMost, MAX_RIG_BYTES } from './limits.js';
import { keyframesIn, numbersIn, type Property } from './properties.js';
import { RowWriter } from './row-writer.js';

/** What one piece fills of a pose. */
const QUAD_BYTES = LANES * VECTOR_BYTES;

export interface Layer {
  offset: number;
  /** The offset at which each property is sampled. */
  places: Map<Property, number>;
}

/** For each property of a band, the byte in a row of each of its numbers' first terms. */
function columnsOf(band: Band): [Property, number[]][] {
  let next = 0;
  const numberAt = () => ROW_PIECES + Math.floor(next / LANES) * band.numberBytes + (next++ % LANES) * 4;
  const rotationAt = (i: number) => ROW_PIECES + band.numberPieces * band.numberBytes + i * band.rotationBytes;
  return [
    ...band.numbers.map((property): [Property, number[]] => [
      property,
      Array.from({ length: numbersIn(property) }, numberAt),
    ]),
    ...band.rotations.map((property, i): [Property, number[]] => [
      property,
      [0, 4, 8, 12].map((lane) => rotationAt(i) + lane),
    ]),
  ];
}

function fillTimeline(floats: Float32Array, offset: number, rows: number, rowBytes: number, times: Float32Array): void {
  const first = (offset + TIMELINE_TIMES) / 4;
  floats.set(times, first);
  floats.fill(Infinity, first + times.length, first + times.length + SEARCH_WIDTH);
  for (let row = 0; row <= times.length; row++) {
    const isHeld = row === 0 || row === times.length;
    const word = (rows + row * rowBytes) / 4;
    floats[word] = isHeld ? 0 : times[row - 1];
    floats[word + ROW_DURATION / 4] = isHeld ? 1 : times[row] - times[row - 1];
  }
}

/** Returns the offset of the band's table of timelines. */
function writeTimelines(image: ImageWriter, band: Band): number {
  const { timelines, rowBytes } = band;
  const table = image.reserve(4 * timelines.length);
  const offsets = timelines.map((times) => image.reserve(TIMELINE_TIMES + 4 * (times.length + SEARCH_WIDTH)));
  const firstRow = image.reserve(band.bytes);
  image.later((integers, floats) => {
    integers.set(offsets, table / 4);
    const columns = columnsOf(band);
    let rows = firstRow;
    for (const [clip, timeline] of timelines.entries()) {
      integers[(offsets[clip] + TIMELINE_ROWS) / 4] = rows;
      integers[(offsets[clip] + TIMELINE_COUNT) / 4] = timeline.length;
      fillTimeline(floats, offsets[clip], rows, rowBytes, timeline);
      for (const [property, bytes] of columns) {
        const words = bytes.map((byte) => (rows + byte) / 4);
        const column = { timeline, rowWords: rowBytes / 4, isRotation: property.width === 'quaternion', words };
        const keyframes = keyframesIn(property, clip);
        writeKeyframes(new RowWriter(floats, column, keyframes), keyframes, property.width);
      }
      rows += (timeline.length + 1) * rowBytes;
    }
  });
  return table;
}

export function writeLayer(image: ImageWriter, properties: readonly Property[], clipCount: number): Layer {
  const numberCount = properties.reduce((sum, property) => sum + numbersIn(property), 0);
  // The least that the rows can take. Planning would itself be slow for far more.
  expectAtMost((clipCount * numberCount * LINE_BYTES) / LANES, MAX_RIG_BYTES, 'bytes of tables');
  const bands = planBands(properties, clipCount);
  const rotationsStart = bands.reduce((sum, band) => sum + band.numberPieces * QUAD_BYTES, 0);
  const poseBytes = bands.reduce((sum, band) => sum + band.rotations.length * QUAD_BYTES, rotationsStart);
  const offset = image.reserve(LAYER_BYTES);
  const firstBand = image.reserve(bands.length * BAND_BYTES);
  const pose = image.reserve(poseBytes);
  image.record(offset, {
    [LAYER_BANDS]: firstBand,
    [LAYER_BANDS_END]: firstBand + bands.length * BAND_BYTES,
    [LAYER_POSE]: pose,
    [LAYER_OTHER_POSE]: image.reserve(poseBytes),
    [LAYER_ROTATIONS]: rotationsStart,
    [LAYER_ROTATIONS_END]: poseBytes,
  });

  const places = new Map<Property, number>();
  const place = (members: readonly Property[], start: number) => {
    let at = pose + start;
    for (const property of members) {
      places.set(property, at);
      at += numbersIn(property) * VECTOR_BYTES;
    }
  };
  let numbers = 0;
  let rotations = rotationsStart;
  for (const [i, band] of bands.entries()) {
    place(band.numbers, numbers);
    place(band.rotations, rotations);
    const numbersEnd = numbers + band.numberPieces * QUAD_BYTES;
    const rotationsEnd = rotations + band.rotations.length * QUAD_BYTES;
    image.record(firstBand + i * BAND_BYTES, {
      [BAND_TIMELINES]: writeTimelines(image, band),
      [BAND_ROW_BYTES]: band.rowBytes,
      [BAND_IS_CUBIC]: Number(band.isCubic),
      [BAND_NUMBERS]: numbers,
      [BAND_NUMBERS_END]: numbersEnd,
      [BAND_ROTATIONS]: rotations,
      [BAND_ROTATIONS_END]: rotationsEnd,
    });
    numbers = numbersEnd;
    rotations = rotationsEnd;
  }
  return { offset, places };
}

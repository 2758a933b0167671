// A chunk as runs of equal voxels: the small form in which it is saved, and held outside the pool. It is made and read
// in parts of whole rows, since a `Chunk` takes up to a gigabyte however little there is to say about it.
import { KinevoxError } from '../../core/errors.js';
import { stagingHeap } from '../../core/heap.js';
import { joinBytes } from '../../core/join.js';
import type { Chunk, OwnedChunk } from '../types.js';
import { countTexturedVoxels } from './check-chunk.js';
import { ColorReader, type ColorRuns, fillRuns, findColorRuns, findRuns, type Runs } from './runs.js';

export interface RunChunk {
  readonly vsid: number;
  readonly solid: Runs;
  readonly textured: Runs;
  readonly colors: ColorRuns;
  readonly colorCount: number;
}

const contradiction = () => new KinevoxError('bad-chunk', 'the runs of a chunk contradict each other');

function joinRuns(parts: Runs[]): Runs {
  return { counts: joinBytes(parts.map(({ counts }) => counts)), ends: joinBytes(parts.map(({ ends }) => ends)) };
}

/** `parts` are the rows of a checked chunk, in order. */
export function toRunChunk(vsid: number, parts: Iterable<Required<Chunk>>): RunChunk {
  const [solid, textured]: Runs[][] = [[], []];
  const [words, lengths]: Uint8Array[][] = [[], []];
  let colorCount = 0;
  for (const part of parts) {
    solid.push(findRuns(part.solid));
    textured.push(findRuns(part.textured));
    const runs = findColorRuns(part.colors);
    words.push(runs.words);
    lengths.push(runs.lengths);
    colorCount += part.colors.length;
  }
  const colors = { words: joinBytes(words), lengths: joinBytes(lengths) };
  return { vsid, solid: joinRuns(solid), textured: joinRuns(textured), colors, colorCount };
}

/**
 * The parts of a chunk, each of up to `rows` rows.
 *
 * @throws KinevoxError `bad-chunk` if the runs, which may come from a file, make no chunk.
 */
export function* partsOf(chunk: RunChunk, rows: number): Generator<OwnedChunk> {
  const { vsid, colorCount } = chunk;
  const ends = { solid: chunk.solid.ends, textured: chunk.textured.ends };
  const colorReader = new ColorReader(chunk.colors);
  let colorsLeft = colorCount;
  for (let front = 0; front < vsid; front += rows) {
    const [solid, textured] = (['solid', 'textured'] as const).map((name) => {
      const counts = chunk[name].counts.subarray(front * vsid, (front + rows) * vsid);
      const filled = fillRuns({ counts, ends: ends[name] });
      if (filled === undefined) throw contradiction();
      ends[name] = ends[name].subarray(filled.used);
      return filled.bitmap;
    });
    const count = countTexturedVoxels(stagingHeap(), solid, textured);
    if (count < 0) throw new KinevoxError('bad-chunk', 'a voxel of a chunk is textured but not solid');
    colorsLeft -= count;
    const colors = colorsLeft < 0 ? undefined : colorReader.take(count);
    if (colors === undefined) throw contradiction();
    yield { solid, textured, colors };
  }
  if (colorsLeft > 0 || !colorReader.isAtEnd || ends.solid.length + ends.textured.length > 0) throw contradiction();
}

/** @throws as `partsOf` does. */
export function wholeChunk(chunk: RunChunk): OwnedChunk {
  // Taking all parts runs the checks that follow the last.
  return [...partsOf(chunk, chunk.vsid)][0];
}

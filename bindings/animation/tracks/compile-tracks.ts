import { type Arena, regionOf } from '../../core/arena.js';
import { expectChoice, expectObject, expectSize, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { BaseStore } from '../../points/base-store.js';
import { CurveSetBuilder } from '../../points/compile/builder.js';
import { MAX_CURVES } from '../../points/compile/sources.js';
import { CurveSet } from '../../points/curve-set.js';
import { Curves } from '../../points/curves.js';
import { withGuideKeys } from './guide-keys.js';
import { checkKeyframes, type Keyframes } from './keyframes.js';
import { writeKeyframes } from './pieces.js';

const WIDTHS = { linear: 1, vec3: 3, vec4: 4, quaternion: 'quaternion' } as const;
const KINDS = ['linear', 'vec3', 'vec4', 'quaternion'] as const;
/** With a cubic's two slots for each, they still fit in one WASM memory. */
const MAX_TOTAL_KEYS = 16_000_000;

/** One track to compile. */
export interface TrackSource extends Keyframes {
  /** A value is 1, 3 or 4 numbers, or a rotation. */
  kind: (typeof KINDS)[number];
}

/** The options of `compileTracks`. */
export interface TrackOptions {
  /** Where the curves live. They then work in place on this arena's arrays, and throw once it is reset. */
  arena?: Arena;
}

function isSameTrack(a: TrackSource, b: TrackSource): boolean {
  return a.times === b.times && a.kind === b.kind && a.interpolation === b.interpolation;
}

/**
 * Returns for each track the keys to write, or the id of an earlier track that reads the same arrays in the same way,
 * as the characters of a crowd do.
 */
function readTracks(tracks: readonly TrackSource[]): (Keyframes | number)[] {
  expectSize('tracks.length', tracks.length, 0, MAX_CURVES);
  const sources: (Keyframes | number)[] = [];
  const idsByValues = new Map<Float32Array, number>();
  let keys = 0;
  for (const [index, track] of tracks.entries()) {
    const earlier = idsByValues.get(track?.values);
    if (earlier !== undefined && isSameTrack(track, tracks[earlier])) {
      sources.push(earlier);
      continue;
    }
    const path = `tracks[${index}]`;
    expectObject(path, track);
    expectChoice(`${path}.kind`, track.kind, KINDS);
    const place = { name: `track ${index}`, path, index };
    checkKeyframes(track, WIDTHS[track.kind], place);
    const keyframes = track.kind === 'quaternion' ? withGuideKeys(track, place) : track;
    sources.push(keyframes);
    idsByValues.set(track.values, index);
    keys += keyframes.times.length;
    if (keys > MAX_TOTAL_KEYS) {
      throw new KinevoxError('too-large', `track ${index}: over ${MAX_TOTAL_KEYS} keys in all`, { index, path });
    }
  }
  return sources;
}

/**
 * Prepares keyframe tracks for sampling in bulk, with the values of glTF 2.0. A track's id is its place in the list.
 * @throws KinevoxError for bad keys. `index` is the track, and `path` names the number at fault.
 * @example
 * const curves = compileTracks([{ kind: 'linear', times: Float32Array.of(0, 2), values: Float32Array.of(0, 8) }]);
 * curves.sampleAll(0.5);
 */
export function compileTracks(tracks: readonly TrackSource[], options: TrackOptions = {}): Curves {
  if (!Array.isArray(tracks)) throw new TypeError(mustBe('tracks', 'an array', tracks));
  expectObject('options', options);
  if (options.arena !== undefined) regionOf(options.arena);
  const sources = readTracks(tracks);
  const builder = new CurveSetBuilder(new BaseStore());
  for (let id = 0; id < tracks.length; id++) {
    const { kind }: TrackSource = tracks[id];
    const source = sources[id];
    if (typeof source === 'number') builder.addAlias(source);
    else builder.addPieces((writer) => writeKeyframes(writer, source, WIDTHS[kind]));
  }
  return new Curves(new CurveSet(builder, options.arena));
}

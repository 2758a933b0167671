import { type Arena, regionOf } from '../../core/arena.js';
import { expectChoice, expectInteger, expectObject, mustBe } from '../../core/arguments.js';
import { BaseStore } from '../../points/base-store.js';
import { CurveSetBuilder } from '../../points/compile/builder.js';
import { MAX_CURVES } from '../../points/compile/sources.js';
import { CurveSet } from '../../points/curve-set.js';
import { Curves } from '../../points/curves.js';
import { checkKeyframes, type Keyframes } from './keyframes.js';
import { writeKeyframes } from './pieces.js';

const WIDTHS = { linear: 1, vec3: 3, vec4: 4, quaternion: 'quaternion' } as const;
const KINDS = ['linear', 'vec3', 'vec4', 'quaternion'] as const;

/** One track to compile. */
export interface TrackSource extends Keyframes {
  /** A value is 1, 3 or 4 numbers, or a rotation. */
  kind: (typeof KINDS)[number];
}

export interface TrackOptions {
  /** Where the curves live. They then work in place on this arena's arrays, and throw once it is reset. */
  arena?: Arena;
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
  expectInteger('tracks.length', tracks.length, 0, MAX_CURVES);
  expectObject('options', options);
  if (options.arena !== undefined) regionOf(options.arena);
  const builder = new CurveSetBuilder(new BaseStore());
  // The characters of a crowd name the same arrays again and again.
  const idsByValues = new Map<Float32Array, number>();

  for (let index = 0; index < tracks.length; index++) {
    const track: TrackSource = tracks[index];
    const id = idsByValues.get(track?.values);
    if (id !== undefined && isSameTrack(track, tracks[id])) {
      builder.addAlias(id);
      continue;
    }
    const path = `tracks[${index}]`;
    expectObject(path, track);
    expectChoice(`${path}.kind`, track.kind, KINDS);
    const width = WIDTHS[track.kind];
    checkKeyframes(track, width, { name: `track ${index}`, path, index });
    builder.addPieces((writer) => writeKeyframes(writer, track, width));
    idsByValues.set(track.values, index);
  }
  return new Curves(new CurveSet(builder, options.arena));
}

function isSameTrack(a: TrackSource, b: TrackSource): boolean {
  return a.times === b.times && a.kind === b.kind && a.interpolation === b.interpolation;
}

import { Logger, NodeIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { between } from '../../points/arbitraries.js';
import { corpusPath } from '../../support/corpus.js';
import { TRACK_WIDTHS } from './reference.js';

/** Quarters make repeated times and samples exactly on keys common. */
export const anyTrackTime = fc.oneof(
  between(-1, 3),
  fc.integer({ min: -4, max: 12 }).map((quarter) => quarter / 4),
);

const exactly = (item, length) => fc.array(item, { minLength: length, maxLength: length });

export const anyTrack = fc
  .tuple(
    fc.noBias(fc.constantFrom(...Object.keys(TRACK_WIDTHS))),
    fc.noBias(fc.constantFrom(undefined, 'LINEAR', 'STEP', 'CUBICSPLINE', 'CUBICSPLINE')),
    fc.array(anyTrackTime, { minLength: 1, maxLength: 20, size: 'max' }),
  )
  .chain(([kind, interpolation, times]) => {
    const length = times.length * TRACK_WIDTHS[kind] * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    return exactly(kind === 'quaternion' ? between(-1, 1) : between(-50, 50), length).map((values) => ({
      kind,
      interpolation,
      times: Float32Array.from(times).sort(),
      values: Float32Array.from(values),
    }));
  });

export const track = (kind, times, values, interpolation = undefined) => ({
  kind,
  times: Float32Array.from(times),
  values: Float32Array.from(values.flat(2)),
  interpolation,
});

/** Every channel of a glTF file in the corpus. */
export async function corpusTracks(name) {
  // The corpus leaves out the textures.
  const io = new NodeIO().setStrictResources(false).setLogger(new Logger(Logger.Verbosity.SILENT));
  const document = await io.read(corpusPath('gltf', name));
  const channels = document
    .getRoot()
    .listAnimations()
    .flatMap((animation) => animation.listChannels());
  return channels.map((channel) => ({
    kind: channel.getTargetPath() === 'rotation' ? 'quaternion' : 'vec3',
    times: channel.getSampler().getInput().getArray(),
    values: channel.getSampler().getOutput().getArray(),
    interpolation: channel.getSampler().getInterpolation(),
  }));
}

/** Each track on each key, between each pair, and outside. */
export function requestsFor(tracks) {
  const pairs = tracks.flatMap(({ times }, id) => {
    const inner = [...times.subarray(1)].flatMap((time, key) =>
      [0.13, 0.5, 0.94].map((p) => times[key] * (1 - p) + time * p),
    );
    return [-100, ...times, ...inner, 100].map((time) => [id, time]);
  });
  return [Uint32Array.from(pairs, ([id]) => id), Float32Array.from(pairs, ([, time]) => time)];
}

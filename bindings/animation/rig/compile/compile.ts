import { HEADER_BYTES, HEADER_DURATIONS, MATRIX_BYTES } from '../../../../assembly/animation/layout.js';
import { regionOf } from '../../../core/arena.js';
import { expectObject } from '../../../core/arguments.js';
import { Image } from '../../../core/image.js';
import { scratchBytesFor } from '../run.js';
import type { Output, RigTables } from '../tables.js';
import type { RigOptions } from '../types.js';
import { checkSkeleton } from './check-skeleton.js';
import { writeHierarchy } from './hierarchy.js';
import { ImageWriter } from './image-writer.js';
import { writeLayer } from './layer.js';
import { numbersIn, readClips } from './properties.js';

export function compileRig(options: RigOptions): RigTables {
  expectObject('options', options);
  if (options.arena !== undefined) regionOf(options.arena);
  const joints = checkSkeleton(options);
  const { nodes, durations } = readClips(options);

  const writer = new ImageWriter();
  const header = writer.reserve(HEADER_BYTES);
  const durationsOffset = writer.reserve(durations.byteLength);
  writer.record(header, { [HEADER_DURATIONS]: durationsOffset });
  writer.floats(durationsOffset, durations);
  const { layer, stepCount } = writeHierarchy(writer, options, joints, nodes);
  const matrices: Output = { kernel: 'poseCrowd', layer, floats: (joints.length * MATRIX_BYTES) / 4, views: [] };
  const morphs = nodes.map(
    ({ weights }): Output | undefined =>
      weights && {
        kernel: 'morphCrowd',
        layer: writeLayer(writer, [weights], durations.length).offset,
        floats: numbersIn(weights),
        views: [],
      },
  );

  const bytes = writer.finish();
  const mostFloats = morphs.reduce((most, morph) => Math.max(most, morph?.floats ?? 0), matrices.floats);
  const image = new Image(bytes, scratchBytesFor(mostFloats), options.arena);
  return { image, bytes: bytes.length, clipCount: durations.length, stepCount, durations, matrices, morphs };
}

import {
  CLIP_BYTES,
  CLIP_DURATION,
  CLIP_FLAGS,
  HEADER_BYTES,
  HEADER_CLIPS,
  HEADER_REST_CLIP,
  IS_ADDITIVE,
  LOOPS_IF_CROWD_DOES,
  LOOPS_IF_CROWD_DOES_NOT,
  MATRIX_BYTES,
  MAX_LAYERS,
  MOTION_BYTES,
  VECTOR_BYTES,
} from '../../../../assembly/animation/layout.js';
import { regionOf } from '../../../core/arena.js';
import { expectObject } from '../../../core/arguments.js';
import { align } from '../../../core/heap.js';
import { Image } from '../../../core/image.js';
import { ImageWriter } from '../../../core/image-writer.js';
import { scratchBytesFor } from '../run.js';
import type { Output, RigTables } from '../tables.js';
import type { Clip, RigOptions } from '../types.js';
import { checkSkeleton } from './check-skeleton.js';
import { type Hierarchy, writeHierarchy } from './hierarchy.js';
import { MAX_RIG_BYTES } from './limits.js';
import type { NodeProperties, Property } from './properties.js';
import { readClips } from './read-clips.js';
import { type Sheet, writeSheet } from './sheet.js';
import { type Span, writeSpans } from './spans.js';

function writeClips(image: ImageWriter, header: number, clips: readonly Clip[], durations: Float32Array): void {
  const first = image.reserve(clips.length * CLIP_BYTES);
  image.record(header, { [HEADER_CLIPS]: first, [HEADER_REST_CLIP]: clips.length });
  image.later(() => {
    for (const [clip, { loop, additive }] of clips.entries()) {
      const loops = (loop === false ? 0 : LOOPS_IF_CROWD_DOES) | (loop ? LOOPS_IF_CROWD_DOES_NOT : 0);
      image.f32(first + clip * CLIP_BYTES + CLIP_DURATION, durations[clip]);
      image.i32(first + clip * CLIP_BYTES + CLIP_FLAGS, loops | (additive ? IS_ADDITIVE : 0));
    }
  });
}

const spansOf = ({ spans }: Sheet, properties: readonly Property[]) =>
  properties.flatMap((property): Span | [] => spans.get(property) ?? []);

function writeMorphs(image: ImageWriter, nodes: readonly NodeProperties[], isAdditive: readonly boolean[]) {
  const sheet = writeSheet(
    image,
    nodes.flatMap(({ weights }) => weights),
    isAdditive,
  );
  return nodes.map(({ weights }): Output | undefined => {
    if (weights.length === 0) return undefined;
    const spans = spansOf(sheet, weights);
    const places = spans.flatMap(({ start, end }) =>
      Array.from({ length: (end - start) / VECTOR_BYTES }, (_, i) => start + i * VECTOR_BYTES),
    );
    const target = image.reserve(4 * places.length);
    image.later(() => image.words.set(places, target / 4));
    return {
      kernel: 'morphCrowd',
      sheet: sheet.offset,
      spans: writeSpans(image, spans),
      target,
      floats: places.length,
    };
  });
}

function writeMotions(image: ImageWriter, nodes: readonly NodeProperties[], { sheet, steps }: Hierarchy) {
  return nodes.map(({ translation, rotation }, node): Output | undefined => {
    if (steps[node] === 0) return undefined;
    const spans = writeSpans(image, spansOf(sheet, [translation, rotation]));
    return { kernel: 'moveCrowd', sheet: sheet.offset, spans, target: steps[node], floats: MOTION_BYTES / 4 };
  });
}

export function compileRig(options: RigOptions): RigTables {
  expectObject('options', options);
  if (options.arena !== undefined) regionOf(options.arena);
  const joints = checkSkeleton(options);
  const { nodes, durations } = readClips(options);
  const isAdditive = options.clips.map(({ additive = false }) => additive);

  const writer = new ImageWriter('rig', { maxBytes: MAX_RIG_BYTES });
  writeClips(writer, writer.reserve(HEADER_BYTES), options.clips, durations);
  const hierarchy = writeHierarchy(writer, options, joints, nodes, isAdditive);
  const matrices: Output = {
    kernel: 'poseCrowd',
    sheet: hierarchy.sheet.offset,
    spans: writeSpans(writer, hierarchy.sheet.spans.values()),
    target: 0,
    floats: (joints.length * MATRIX_BYTES) / 4,
  };
  const morphs = writeMorphs(writer, nodes, isAdditive);
  const motions = writeMotions(writer, nodes, hierarchy);

  const bytes = writer.finish();
  const most = (measure: (output: Output) => number) =>
    morphs.reduce((found, morph) => Math.max(found, morph ? measure(morph) : 0), measure(matrices));
  const spanBytes = align(MAX_LAYERS * most(({ spans }) => spans.maskedBytes));
  return {
    image: new Image(bytes, spanBytes + scratchBytesFor(most(({ floats }) => floats)), options.arena),
    bytes: bytes.length,
    resultScratch: bytes.length + spanBytes,
    clipCount: durations.length,
    stepCount: hierarchy.stepCount,
    parents: options.parents.slice(),
    turnTargets: hierarchy.rotations,
    durations,
    matrices,
    morphs,
    motions,
  };
}

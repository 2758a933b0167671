// Compiles a loaded difficulty into the image that the kernel reads.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Arena } from '../../core/arena.js';
import { align } from '../../core/heap.js';
import { Image } from '../../core/image.js';
import { CurveSetBuilder } from '../../points/compile/builder.js';
import type { LiveCurves } from '../../points/compile/live-curves.js';
import { parseDefinition } from '../../points/parse.js';
import type { Body, Model } from '../load/model.js';
import { groupBodies, writeGroup } from './groups.js';
import { TrackWriter } from './tracks.js';
import { type Leaf, writeTree } from './tree.js';
import { Writer } from './writer.js';

/** Later than any key that the parser accepts, and still a 32-bit float. */
const PAST_ALL_KEYS = 2e38;
/** The kernel works on whole vectors, and so runs up to three items past the end of a list. */
const SPARE_ITEMS = 4;

export interface CompiledBeatmap {
  image: Image;
  live: LiveCurves;
  // Offsets into the image.
  curves: number;
  objectIndices: number;
  nodes: number[];
}

export function compileBeatmap(
  model: Model,
  bodies: readonly Body[],
  maxLiveObjects: number,
  arena: Arena | undefined,
): CompiledBeatmap {
  const { timeline } = model;
  const curveSet = new CurveSetBuilder(model.curves.bases);
  for (const definition of model.curves.definitions) curveSet.add(definition);

  const writer = new Writer(bodies.length * (layout.RECORD_BYTES + 4 * layout.LEAF_BYTES));
  writer.allocate(layout.HEADER_BYTES);
  writer.i32(layout.HEADER_LATCHED_CURVE, curveSet.add(parseDefinition([PAST_ALL_KEYS], 'linear')));
  const trackWriter = new TrackWriter(writer, curveSet, model);
  // In spawn order, the live objects of a group lie close together.
  const groups = groupBodies(bodies.toSorted((a, b) => a.spawn - b.spawn));
  const leaves: Leaf[] = [];
  let maxSamples = 0;
  for (const group of groups) maxSamples = Math.max(maxSamples, writeGroup(writer, trackWriter, group, leaves));
  writer.i32(
    layout.HEADER_TREE,
    writeTree(
      writer,
      leaves.sort((a, b) => a.spawn - b.spawn),
    ),
  );
  const curves = writer.append(curveSet.finish());
  writer.i32(layout.HEADER_CURVES, curves);

  let end = writer.length;
  const reserve = (field: number, items: number, itemBytes = 4) => {
    const start = end;
    writer.i32(field, start);
    end += align((items + SPARE_ITEMS) * itemBytes);
    return start;
  };
  const requests = layout.BLOCK_REQUESTS + maxSamples * layout.RUN_OBJECTS;
  const objectIndices = reserve(layout.HEADER_OBJECT_INDICES, maxLiveObjects);
  reserve(layout.HEADER_LIVE_RECORDS, maxLiveObjects);
  reserve(layout.HEADER_LIVE_GROUPS, groups.length);
  reserve(layout.HEADER_LIVE_NODES, timeline.nodes.length);
  reserve(layout.HEADER_REQUEST_CURVES, requests);
  reserve(layout.HEADER_REQUEST_TIMES, requests);
  reserve(layout.HEADER_REQUEST_VALUES, requests, 16);
  return {
    image: new Image(writer.bytes(), end - writer.length, arena),
    live: curveSet.live,
    curves,
    objectIndices,
    nodes: timeline.nodes.map((_, index) => trackWriter.node(index)),
  };
}

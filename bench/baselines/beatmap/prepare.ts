// The baseline's preparation: the kernel's groups and interval tree, in the forms that JavaScript reads fastest.
import type { BeatmapOptions, CurveSource } from 'kinevox';
import { NONE } from '../../../assembly/beatmap/layout.js';
import { groupBodies } from '../../../bindings/beatmap/frame/groups.js';
import { INSTANCE_KINDS } from '../../../bindings/beatmap/frame/instance.js';
import { type Leaf, writeTree } from '../../../bindings/beatmap/frame/tree.js';
import { Writer } from '../../../bindings/beatmap/frame/writer.js';
import { readModel } from '../../../bindings/beatmap/load/load.js';
import { type Body, NO_ROTATION, OBJECT_PROPERTIES } from '../../../bindings/beatmap/load/model.js';
import { readOptions } from '../../../bindings/beatmap/load/options.js';
import type { Channel } from '../../../bindings/beatmap/timing/channel.js';
import { type Definition, EASING_MASK } from '../../../bindings/points/definition.js';
import { EASING_NAMES } from '../../../bindings/points/easings.js';
import { widthOf } from '../../../bindings/points/properties.js';

/** Floats of a record: world rotation, local rotation, shape, flight, colour, then depth, interactable, kind. */
export const RECORD_FLOATS = 24;

/** The events of one property of one track, and its state in the current frame. */
export class JsChannel {
  readonly starts: Float64Array;
  stamp = 0;
  curve = NONE;
  previous = NONE;
  weight = 0.5;
  /** Where its value lies among the frame's track samples. */
  slot = 0;

  constructor(
    readonly events: Channel,
    readonly property: number,
    readonly hasValue: boolean,
  ) {
    this.starts = Float64Array.from(events, (event) => event.start);
  }
}

export interface JsParent {
  position: JsChannel;
  rotation: JsChannel;
  stamp: number;
  /** Three axes, then the origin. */
  matrix: Float64Array;
}

export interface JsGroup {
  isWall: boolean;
  hasLocalRotation: boolean;
  parent: JsParent | undefined;
  values: JsChannel[];
  paths: JsChannel[];
  ownProperties: number[];
  /** The curve of own property `k` for the object in `slot` is at `k * size + slot - firstSlot`. */
  ownCurves: Uint32Array;
  firstSlot: number;
  size: number;
}

function sourceOf({ kind, times, modes, values }: Definition): CurveSource {
  const width = widthOf(kind);
  const keys = times.map((time, key) => [
    ...values.slice(key * width, (key + 1) * width),
    time,
    EASING_NAMES[modes[key] & EASING_MASK],
  ]);
  return { kind, points: keys };
}

/**
 * Covers what the benchmarks use, which spares it some of the kernel's tests: one track an object, one lasting parent
 * a track, no `time`, no bases, no splines. The comparison of outputs fails on anything else.
 */
export function prepare(difficulty: object, options: BeatmapOptions) {
  const { model, bodies: unsorted } = readModel(difficulty, readOptions(options));
  const channels = new Map<Channel, JsChannel>();
  const channelsOf = (byName: Map<string, Channel> | undefined, names: readonly string[], hasValue: boolean) =>
    names.flatMap((name, property) => {
      const events = byName?.get(name);
      if (events === undefined) return [];
      const channel = channels.get(events) ?? new JsChannel(events, property, hasValue);
      channels.set(events, channel);
      return [channel];
    });
  const parents = model.timeline.nodes.map(({ track }): JsParent => {
    const [position, rotation] = channelsOf(track.values, ['localPosition', 'localRotation'], true);
    return { position, rotation, stamp: 0, matrix: new Float64Array(12) };
  });

  const bodies: Body[] = [];
  const leaves: Leaf[] = [];
  const groups = groupBodies(unsorted.toSorted((a, b) => a.spawn - b.spawn)).map((members, group): JsGroup => {
    const firstSlot = bodies.length;
    for (const body of members) leaves.push({ spawn: body.spawn, end: body.end, record: bodies.push(body) - 1, group });
    const { tracks, ownCurves, kind } = members[0];
    const ownProperties = [...ownCurves.keys()].filter((property) => ownCurves[property] !== NONE);
    return {
      isWall: kind === INSTANCE_KINDS.wall,
      hasLocalRotation: members.some((body) => body.localRotation !== NO_ROTATION),
      parent: parents[tracks[0]?.parents[0]?.curve],
      values: channelsOf(tracks[0]?.values, OBJECT_PROPERTIES, true),
      paths: channelsOf(tracks[0]?.paths, OBJECT_PROPERTIES, false).filter(
        ({ property }) => ownCurves[property] === NONE,
      ),
      ownProperties,
      ownCurves: Uint32Array.from(ownProperties.flatMap((property) => members.map((body) => body.ownCurves[property]))),
      firstSlot,
      size: members.length,
    };
  });

  const records = new Float32Array(bodies.length * RECORD_FLOATS);
  const lives = new Float64Array(bodies.length * 2);
  for (const [slot, body] of bodies.entries()) {
    const { worldRotation, localRotation, shape, flight, color, depth, interactable, kind } = body;
    records.set(
      [...worldRotation, ...localRotation, ...shape, ...flight, ...color, depth, interactable, kind],
      slot * RECORD_FLOATS,
    );
    lives.set([body.spawn, 1 / (body.end - body.spawn)], slot * 2);
  }
  const writer = new Writer(0);
  const root = writeTree(
    writer,
    leaves.sort((a, b) => a.spawn - b.spawn),
  );
  return {
    tempo: model.tempo,
    curves: model.curves.definitions.map(sourceOf),
    channelCount: channels.size,
    groups,
    records,
    lives,
    indices: Uint32Array.from(bodies, (body) => body.index),
    tree: writer.bytes().slice().buffer,
    root,
  };
}

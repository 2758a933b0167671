// The baseline's preparation: the kernel's groups and interval tree, in the forms that JavaScript reads fastest.
import type { BeatmapOptions, CurveSource } from 'kinevox';
import * as layout from '../../../assembly/beatmap/layout.js';
import { sortBySpawn, writeTree } from '../../../bindings/beatmap/frame/tree.js';
import { readModel } from '../../../bindings/beatmap/load/load.js';
import { OBJECT_PROPERTIES } from '../../../bindings/beatmap/load/model.js';
import { readOptions } from '../../../bindings/beatmap/load/options.js';
import type { Channel } from '../../../bindings/beatmap/timing/channel.js';
import { ImageWriter } from '../../../bindings/core/image-writer.js';
import { type Definition, EASING_MASK } from '../../../bindings/points/definition.js';
import { EASING_NAMES } from '../../../bindings/points/easings.js';
import { widthOf } from '../../../bindings/points/properties.js';
import { sampleDefinition } from '../../../bindings/points/sample.js';
import { LEAP_FLOATS } from './mesh.js';

const { NONE } = layout;

/** Floats of a record: world rotation, local rotation, shape, flight, colour, then depth, interactable, kind, floor speed. */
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
  /** The FLAG_ constants of the layout. */
  flags: number;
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
 * a track, parents that do not scale, no `time`, no player, no bases, no splines. The comparison of outputs fails on anything else.
 */
export function prepare(difficulty: object, options: BeatmapOptions) {
  const { model, bodies, jumps } = readModel(difficulty, readOptions(options));
  const channels = new Map<Channel, JsChannel>();
  const channelsOf = (byName: Map<string, Channel> | undefined, names: readonly string[], hasValue: boolean) =>
    names.flatMap((name, property) => {
      const events = byName?.get(name);
      if (events === undefined) return [];
      const channel = channels.get(events) ?? new JsChannel(events, property, hasValue);
      channels.set(events, channel);
      return [channel];
    });
  const parents = model.timeline.nodes.map(({ stints }): JsParent => {
    const [position, rotation] = channelsOf(stints[0].tracks[0]?.values, ['localPosition', 'localRotation'], true);
    return { position, rotation, stamp: 0, matrix: new Float64Array(12) };
  });

  const order = sortBySpawn(bodies);
  const membersByStyle = bodies.styles.map((): number[] => []);
  for (const body of order) membersByStyle[bodies.styleOf(body).index].push(body);
  const bySlot = membersByStyle.flat();
  const slots = new Int32Array(bodies.count);
  for (const [slot, body] of bySlot.entries()) slots[body] = slot;
  const isAnyTurned = (members: number[], field: number) => members.some((body) => bodies.isTurned(body, field));
  const groups = bodies.styles.map(({ index, list: { tracks }, flags, ownBits }): JsGroup => {
    const members = membersByStyle[index];
    const ownProperties = [...OBJECT_PROPERTIES.keys()].filter((property) => ownBits & (1 << property));
    return {
      flags:
        flags |
        (isAnyTurned(members, layout.RECORD_WORLD_ROTATION) ? layout.FLAG_STATIC_WORLD_ROTATION : 0) |
        (isAnyTurned(members, layout.RECORD_LOCAL_ROTATION) ? layout.FLAG_STATIC_LOCAL_ROTATION : 0),
      parent: parents[tracks[0]?.parents[0]?.curve],
      values: channelsOf(tracks[0]?.values, OBJECT_PROPERTIES, true),
      paths: channelsOf(tracks[0]?.paths, OBJECT_PROPERTIES, false).filter(
        ({ property }) => !(ownBits & (1 << property)),
      ),
      ownProperties,
      ownCurves: Uint32Array.from(
        ownProperties.flatMap((_, own) => members.map((body) => bodies.ownCurves[bodies.ownStarts[body] + own])),
      ),
      firstSlot: slots[members[0]],
      size: members.length,
    };
  });

  const records = new Float32Array(bySlot.length * RECORD_FLOATS);
  const leaps = new Float32Array(bySlot.length * LEAP_FLOATS);
  // The start of the jump, the rate of the life, and the same two for the rush at its end, in terms of the life.
  const lives = new Float64Array(bySlot.length * 4);
  for (const [slot, body] of bySlot.entries()) {
    const { flags } = bodies.styleOf(body);
    const floats = (field: number, count = 4) =>
      Array.from({ length: count }, (_, i) => bodies.float(body, field + 4 * i));
    const [halfJump, duration] = floats(layout.RECORD_HALF_JUMP, 2);
    const [x, y, z, speed] = floats(layout.RECORD_FLIGHT);
    const length = (flags & layout.FLAG_ARCS ? layout.ARC_LIFE_SPAN : layout.LIFE_SPAN) * halfJump + duration;
    const [depth, , interactable, kind] = floats(layout.RECORD_DEPTH);
    const flight = [x, y, z + speed * halfJump, -speed * length];
    const rest = [...floats(layout.RECORD_COLOR), depth, interactable, kind, -jumps.floorSpeed * length];
    records.set([...floats(layout.RECORD_WORLD_ROTATION, 12), ...flight, ...rest], slot * RECORD_FLOATS);
    const exit = flags & layout.FLAG_WALLS ? (halfJump + duration + jumps.missTime) / length : 0.75;
    lives.set([bodies.hitOf(body) - halfJump, 1 / length, exit, 1 / (1 - exit)], slot * 4);
    if (!(flags & layout.FLAG_JUMPS)) continue;
    const ownCurves = bodies.ownCurvesOf(body);
    const atHit = [layout.OFFSET_POSITION, layout.DEFINITE_POSITION]
      .filter((property) => ownCurves[property] !== NONE)
      .map((property) => sampleDefinition(model.curves.definitions[ownCurves[property]], 0.5, model.curves.bases))
      .reduce((sum, offset) => sum.map((value, axis) => value + offset[axis]), [0, 0, 0]);
    leaps.set([...floats(layout.RECORD_JUMP, 8), ...floats(layout.RECORD_SHAPE + 8, 2), ...atHit], slot * LEAP_FLOATS);
  }
  const writer = new ImageWriter('beatmap');
  const groupOfBody = slots.map((_, body) => bodies.styleOf(body).index);
  const root = writeTree(
    writer,
    { spawns: bodies.spawns, ends: bodies.ends, records: slots, groups: groupOfBody },
    order,
  );
  return {
    tempo: model.tempo,
    curves: model.curves.definitions.map(sourceOf),
    channelCount: channels.size,
    groups,
    records,
    leaps,
    lives,
    indices: Uint32Array.from(bySlot, (body) => bodies.objectOf(body)),
    tree: writer.finish().slice().buffer,
    root,
  };
}

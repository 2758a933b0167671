// Writes the nodes, and those channels that a node or an object reads.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { CurveSetBuilder } from '../../points/compile/builder.js';
import type { Model, Track, TransformNode } from '../load/model.js';
import { type Channel, channelEvent, instantly } from '../timing/channel.js';
import type { Writer } from './writer.js';

type Role = 'value' | 'path' | 'parent';

export class TrackWriter {
  readonly #writer: Writer;
  readonly #curves: CurveSetBuilder;
  readonly #firstNode: number;
  readonly #channels = new Map<Channel, number>();
  readonly #easingCurves: number[] = [];
  /** Stands in for a channel without events, so that the kernel need not test for one. */
  readonly #neverSet: Channel = [channelEvent(instantly(Infinity), layout.NONE)];

  constructor(writer: Writer, curves: CurveSetBuilder, { version, timeline }: Model) {
    this.#writer = writer;
    this.#curves = curves;
    // In the order in which they are made, so that the kernel can tell the later of two by its offset.
    this.#firstNode = writer.allocate(timeline.nodes.length * layout.NODE_BYTES);
    for (const [index, node] of timeline.nodes.entries()) this.#writeNode(this.node(index), node, version === 2);
  }

  /** The offset of a node, or NONE for NONE. */
  node(index: number): number {
    return index === layout.NONE ? index : this.#firstNode + index * layout.NODE_BYTES;
  }

  /** The offset of a channel, which is written on first use. */
  channel(events: Channel | undefined, role: Role): number {
    const channel = events?.length ? events : this.#neverSet;
    const offset = this.#channels.get(channel) ?? this.#writeChannel(channel, role);
    this.#channels.set(channel, offset);
    return offset;
  }

  #writeChannel(channel: Channel, role: Role): number {
    const writer = this.#writer;
    const offset = writer.allocate(layout.CHANNEL_BYTES + channel.length * layout.EVENT_BYTES);
    writer.i32(offset + layout.CHANNEL_HAS_VALUE, Number(role === 'value'));
    writer.i32(offset + layout.CHANNEL_EVENT_COUNT, channel.length);
    for (const [index, event] of channel.entries()) {
      const at = offset + layout.CHANNEL_BYTES + index * layout.EVENT_BYTES;
      writer.f64(at + layout.EVENT_START, event.start);
      writer.f64(at + layout.EVENT_DURATION, event.duration);
      writer.f64(at + layout.EVENT_CYCLES, event.cycles);
      writer.f64(at + layout.EVENT_LATCH, event.latch);
      writer.i32(at + layout.EVENT_CURVE, role === 'parent' ? this.node(event.curve) : event.curve);
      writer.i32(at + layout.EVENT_PREVIOUS, event.previous);
      writer.i32(at + layout.EVENT_EASING, this.#easingCurve(event.easing));
    }
    return offset;
  }

  #easingCurve(easing: number): number {
    this.#easingCurves[easing] ??= this.#curves.add({
      kind: 'linear',
      times: [0, 1],
      modes: [easing, easing],
      values: [0, 1],
      expressions: undefined,
    });
    return this.#easingCurves[easing];
  }

  #writeNode(at: number, node: TransformNode, isV2: boolean): void {
    const writer = this.#writer;
    const { values, parents }: Track = node.track;
    const follow = (field: number, channel: Channel | undefined) =>
      writer.i32(at + field, this.channel(channel, 'value'));
    writer.i32(at + layout.NODE_IS_V2, Number(isV2));
    writer.i32(at + layout.NODE_PARENT_CHANNEL, this.channel(parents, 'parent'));
    follow(layout.NODE_POSITION_CHANNEL, values.get('position'));
    follow(layout.NODE_LOCAL_POSITION_CHANNEL, values.get('localPosition'));
    follow(layout.NODE_ROTATION_CHANNEL, values.get('rotation'));
    follow(layout.NODE_LOCAL_ROTATION_CHANNEL, values.get('localRotation'));
    follow(layout.NODE_SCALE_CHANNEL, node.followsScale ? values.get('scale') : undefined);
    writer.vector(at + layout.NODE_START_POSITION, node.position);
    writer.vector(at + layout.NODE_START_ROTATION, node.rotation);
    writer.vector(at + layout.NODE_START_LOCAL_ROTATION, node.localRotation);
    writer.vector(at + layout.NODE_START_SCALE, node.scale);
  }
}

// What every image has: a header, and those curves, channels and nodes that something in it reads.
import * as layout from '../../../assembly/beatmap/layout.js';
import type { Arena } from '../../core/arena.js';
import { align } from '../../core/heap.js';
import { Image } from '../../core/image.js';
import { ImageWriter } from '../../core/image-writer.js';
import { CurveSetBuilder } from '../../points/compile/builder.js';
import type { LiveCurves } from '../../points/compile/live-curves.js';
import { parseDefinition } from '../../points/parse.js';
import type { CurrentBases } from '../bases.js';
import { type Model, NO_ROTATION, type Track, type TransformNode } from '../load/model.js';
import { Histories, type NodeHistory } from '../nodes/history.js';
import { TRANSFORM_PROPERTIES } from '../nodes/tracks.js';
import type { Channel } from '../timing/channel.js';

/** Later than any key that the parser accepts, and still a 32-bit float. */
const PAST_ALL_KEYS = 2e38;
/** The kernel works on whole vectors, and so runs up to three items past the end of a list. */
const SPARE_ITEMS = 4;

export type Role = 'value' | 'path' | 'parent';
export type Term = [source: number, property: number];

export interface Compiled {
  image: Image;
  live: LiveCurves;
  // Offsets into the image.
  curves: number;
  objectIndices: number;
}

/** The most of each that one frame can need. */
export interface Scratch {
  objects: number;
  groups: number;
  requests: number;
}

export class ImageBuilder {
  readonly writer: ImageWriter;
  readonly #model: Model;
  readonly #curves: CurveSetBuilder;
  /** By the model's number of a curve, its id plus one. */
  readonly #curveIds: Int32Array;
  readonly #easingIds: number[] = [];
  readonly #channels = new Map<Channel, number>();
  readonly #histories: Histories;
  readonly #nodes = new Map<number | TransformNode, number>();
  /** Nodes wait here for their fields, since writing one asks for its parents. */
  readonly #unwritten: [offset: number, order: number, history: NodeHistory][] = [];

  constructor(model: Model, expectedBytes: number) {
    this.#model = model;
    this.#curves = new CurveSetBuilder(model.curves.bases);
    this.#curveIds = new Int32Array(model.curves.definitions.length);
    this.#histories = new Histories(model);
    this.writer = new ImageWriter('beatmap', { expectedBytes: layout.HEADER_BYTES + expectedBytes });
    this.writer.allocate(layout.HEADER_BYTES);
    this.writer.i32(layout.HEADER_LATCHED_CURVE, this.#curves.add(parseDefinition([PAST_ALL_KEYS], 'linear')));
    this.writer.i32(layout.HEADER_IS_MIRRORED, Number(model.isMirrored));
  }

  /** The id of one of the model's curves, or NONE for NONE. */
  curve(curve: number): number {
    if (curve === layout.NONE) return curve;
    this.#curveIds[curve] ||= this.#curves.add(this.#model.curves.definitions[curve]) + 1;
    return this.#curveIds[curve] - 1;
  }

  /** The offset of a piece's node, or of one of the timeline's by its index. NONE for NONE. */
  node(node: number | TransformNode): number {
    if (node === layout.NONE) return node;
    let offset = this.#nodes.get(node);
    if (offset === undefined) {
      const history = this.#histories.of(node);
      offset = this.writer.allocate(layout.NODE_BYTES + history.spans.length * layout.SPAN_BYTES);
      this.#nodes.set(node, offset);
      this.#unwritten.push([offset, typeof node === 'number' ? node : layout.NONE, history]);
    }
    return offset;
  }

  /** The offset of a channel, which must have events. */
  channel(channel: Channel, role: Role): number {
    const offset = this.#channels.get(channel) ?? this.#writeChannel(channel, role);
    this.#channels.set(channel, offset);
    return offset;
  }

  /** Writes terms from `offset` on, and returns their end. */
  writeTerms(offset: number, terms: readonly Term[]): number {
    let at = offset;
    for (const [source, property] of terms) {
      this.writer.i32(at + layout.TERM_CHANNEL, source);
      this.writer.i32(at + layout.TERM_PROPERTY, property);
      at += layout.TERM_BYTES;
    }
    return at;
  }

  finish(scratch: Scratch, bases: CurrentBases, arena: Arena | undefined): Compiled {
    const { writer } = this;
    for (let next = this.#unwritten.pop(); next !== undefined; next = this.#unwritten.pop()) this.#writeNode(...next);
    const curves = writer.append(this.#curves.finish());
    writer.i32(layout.HEADER_CURVES, curves);

    let end = writer.length;
    const reserve = (field: number, items: number, itemBytes = 4) => {
      const start = end;
      writer.i32(field, start);
      end += align((items + SPARE_ITEMS) * itemBytes);
      return start;
    };
    const objectIndices = reserve(layout.HEADER_OBJECT_INDICES, scratch.objects);
    reserve(layout.HEADER_LIVE_RECORDS, scratch.objects);
    reserve(layout.HEADER_LIVE_GROUPS, scratch.groups);
    reserve(layout.HEADER_LIVE_NODES, this.#nodes.size);
    reserve(layout.HEADER_REQUEST_CURVES, scratch.requests);
    reserve(layout.HEADER_REQUEST_TIMES, scratch.requests);
    reserve(layout.HEADER_REQUEST_VALUES, scratch.requests, 16);
    const image = new Image(writer.finish(), end - writer.length, arena);
    bases.listen(this.#curves.live);
    return { image, live: this.#curves.live, curves, objectIndices };
  }

  #writeChannel(channel: Channel, role: Role): number {
    const { writer } = this;
    const offset = writer.allocate(layout.CHANNEL_BYTES + channel.length * layout.EVENT_BYTES);
    writer.i32(offset + layout.CHANNEL_HAS_VALUE, Number(role === 'value'));
    writer.i32(offset + layout.CHANNEL_EVENT_COUNT, channel.length);
    for (const [index, event] of channel.entries()) {
      const at = offset + layout.CHANNEL_BYTES + index * layout.EVENT_BYTES;
      writer.f64(at + layout.EVENT_START, event.start);
      writer.f64(at + layout.EVENT_DURATION, event.duration);
      writer.f64(at + layout.EVENT_CYCLES, event.cycles);
      writer.f64(at + layout.EVENT_LATCH, event.latch);
      writer.i32(at + layout.EVENT_CURVE, role === 'parent' ? this.node(event.curve) : this.curve(event.curve));
      writer.i32(at + layout.EVENT_PREVIOUS, this.curve(event.previous));
      writer.i32(at + layout.EVENT_EASING, this.#easingCurve(event.easing));
    }
    return offset;
  }

  #easingCurve(easing: number): number {
    const line = { times: [0, 1], modes: [easing, easing], values: [0, 1], expressions: undefined };
    this.#easingIds[easing] ??= this.#curves.add({ kind: 'linear', ...line });
    return this.#easingIds[easing];
  }

  #writeNode(at: number, order: number, { node, parents, spans }: NodeHistory): void {
    const { writer } = this;
    writer.i32(at + layout.NODE_ORDER, order);
    writer.i32(at + layout.NODE_PARENT_CHANNEL, parents.length > 0 ? this.channel(parents, 'parent') : layout.NONE);
    writer.i32(at + layout.NODE_HOME, this.node(node.home));
    writer.i32(at + layout.NODE_SWINGS, Number(node.swings));
    writer.f32(at + layout.NODE_UNIT, this.#histories.unit);
    writer.i32(at + layout.NODE_SPAN_COUNT, spans.length);
    let terms = [0, 0];
    for (const [index, { start, tracks, isWriting, pose }] of spans.entries()) {
      const span = at + layout.NODE_BYTES + index * layout.SPAN_BYTES;
      if (tracks !== spans[index - 1]?.tracks) terms = this.#writeNodeTerms(node, tracks);
      writer.f64(span + layout.SPAN_START, start);
      writer.i32(span + layout.SPAN_TERMS, terms[0]);
      writer.i32(span + layout.SPAN_TERMS_END, terms[1]);
      writer.i32(span + layout.SPAN_IS_WRITING, Number(isWriting));
      writer.vector(span + layout.SPAN_POSITION, pose.position);
      writer.vector(span + layout.SPAN_ROTATION, pose.rotation);
      writer.vector(span + layout.SPAN_SCALE, pose.scale);
      writer.vector(span + layout.SPAN_SWING, node.start.rotation ?? NO_ROTATION);
    }
  }

  /** Returns their start and end. The v2 player keeps its size. */
  #writeNodeTerms({ swings, role }: TransformNode, tracks: readonly Track[]): number[] {
    const terms: Term[] = [];
    for (const { values } of tracks) {
      for (const [name, property] of TRANSFORM_PROPERTIES) {
        const channel = name === 'scale' && swings && role === 'player' ? undefined : values.get(name);
        if (channel?.length) terms.push([this.channel(channel, 'value'), property]);
      }
    }
    const start = this.writer.allocate(terms.length * layout.TERM_BYTES);
    return [start, this.writeTerms(start, terms)];
  }
}

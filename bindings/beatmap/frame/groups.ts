// Writes the groups of objects that a frame can treat alike, and their records.
import * as layout from '../../../assembly/beatmap/layout.js';
import { align } from '../../core/heap.js';
import type { Bodies, Style } from '../flight/bodies.js';
import { OBJECT_PROPERTIES, type TransformNode } from '../load/model.js';
import { type Channel, eventAt } from '../timing/channel.js';
import type { ImageBuilder, Role, Term } from './image-builder.js';

interface Group {
  offset: number;
  /** The style's, and those about static rotations. */
  flags: number;
  /** Of what a record has before its curves. */
  headBytes: number;
  recordBytes: number;
  curveCount: number;
  /** The most samples that one object needs. */
  samples: number;
  nextRecord: number;
}

/** Where the parents of two tracks compete, it matters which of them an object found at its spawn. */
export function splitByParent(bodies: Bodies): void {
  const rivals = bodies.styles.map(({ list }) => list.tracks.filter((track) => track.parents.length > 0));
  // The later parts of a life that was cut follow its first, and keep what that found.
  const found = new Map<number, number>();
  for (let body = 0; body < bodies.count; body++) {
    const { index, list, flags, ownBits } = bodies.styleOf(body);
    if (rivals[index].length < 2) continue;
    const object = bodies.objectOf(body);
    const nodes = rivals[index].map((track) => eventAt(track.parents, bodies.spawns[body])?.curve ?? layout.NONE);
    found.set(object, found.get(object) ?? Math.max(...nodes));
    bodies.setStyle(body, list, flags, ownBits, found.get(object));
  }
}

/** The five lists of terms, in the order of the layout. */
function termsOf(builder: ImageBuilder, { list, flags, ownBits }: Style, headBytes: number): Term[][] {
  const lists: Term[][] = [[], [], [], [], []];
  const [parents, times, values, paths, own] = lists;
  const add = (terms: Term[], channel: Channel | undefined, role: Role, property = 0) => {
    if (channel?.length) terms.push([builder.channel(channel, role), property]);
  };
  // The tracks of geometry are those of its material.
  const isGeometry = (flags & layout.FLAG_GEOMETRY) !== 0;
  for (const track of list.tracks) {
    if (!isGeometry) {
      add(parents, track.parents, 'parent');
      add(times, track.values.get('time'), 'value');
    }
    for (let property = 0; property < layout.PROPERTY_COUNT; property++) {
      if (isGeometry && property !== layout.COLOR) continue;
      add(values, track.values.get(OBJECT_PROPERTIES[property]), 'value', property);
      // An object's own animation replaces the paths of its tracks.
      if (!(ownBits & (1 << property))) add(paths, track.paths.get(OBJECT_PROPERTIES[property]), 'path', property);
    }
  }
  for (let property = 0; property < layout.PROPERTY_COUNT; property++) {
    if (ownBits & (1 << property)) own.push([headBytes + 4 * own.length, property]);
  }
  for (const terms of flags & layout.FLAG_LOOKS ? [paths, own] : []) {
    const positions = terms.filter(
      ([, property]) => property === layout.OFFSET_POSITION || property === layout.DEFINITE_POSITION,
    );
    for (const [source] of positions) terms.push([source, layout.LOOK_POSITION]);
  }
  return lists;
}

/** Also makes room for `size` records. */
function writeGroup(builder: ImageBuilder, style: Style, size: number): Group {
  const { writer } = builder;
  const { flags } = style;
  const headBytes = flags & layout.FLAG_JUMPS ? layout.JUMPING_RECORD_BYTES : layout.RECORD_BYTES;
  const lists = termsOf(builder, style, headBytes);
  const offset = writer.allocate(
    layout.GROUP_BYTES + lists.reduce((sum, terms) => sum + terms.length, 0) * layout.TERM_BYTES,
  );
  writer.i32(offset + layout.GROUP_NODE_AT_SPAWN, style.nodeAtSpawn);
  let term = offset + layout.GROUP_BYTES;
  for (let index = 0; index < lists.length; index++) {
    writer.i32(offset + layout.GROUP_PARENT_TERMS + 4 * index, term);
    term = builder.writeTerms(term, lists[index]);
  }
  writer.i32(offset + layout.GROUP_TERMS_END, term);
  const [paths, own] = lists.slice(-2);
  const curveCount = own.filter(([, property]) => property !== layout.LOOK_POSITION).length;
  const recordBytes = align(headBytes + (flags & layout.FLAG_FOLLOWS_SPEED ? layout.PASSED_BYTES : 4 * curveCount));
  const samples = 2 * paths.length + own.length;
  return {
    offset,
    flags,
    headBytes,
    recordBytes,
    curveCount,
    samples,
    nextRecord: writer.allocate(size * recordBytes),
  };
}

function writeRecord(builder: ImageBuilder, group: Group, bodies: Bodies, body: number): number {
  const { words } = builder.writer;
  const record = group.nextRecord;
  group.nextRecord += group.recordBytes;
  const [source, headWords] = [bodies.words, group.headBytes >> 2];
  const from = body * (bodies.recordBytes >> 2);
  const tail = (record >> 2) + headWords;
  for (let word = 0; word < headWords; word++) words[(record >> 2) + word] = source[from + word];
  for (let own = 0; own < group.curveCount; own++) {
    words[tail + own] = builder.curve(bodies.ownCurves[bodies.ownStarts[body] + own]);
  }
  if (group.flags & layout.FLAG_FOLLOWS_SPEED) {
    words[tail + layout.PASSED_HALF_JUMP / 4] = source[from + layout.RECORD_HALF_JUMP / 4];
    words[tail + layout.PASSED_SPEED / 4] = source[from + layout.RECORD_SPEED / 4];
  }
  if (bodies.isTurned(body, layout.RECORD_WORLD_ROTATION)) group.flags |= layout.FLAG_STATIC_WORLD_ROTATION;
  if (bodies.isTurned(body, layout.RECORD_LOCAL_ROTATION)) group.flags |= layout.FLAG_STATIC_LOCAL_ROTATION;
  return record;
}

/**
 * Writes the bodies in `order`, in which the live objects of a group then lie close together. Returns the offsets of
 * each body's record and group.
 */
export function writeGroups(
  builder: ImageBuilder,
  bodies: Bodies,
  order: Int32Array,
  movers: readonly TransformNode[],
) {
  const { writer } = builder;
  const sizes = new Int32Array(bodies.styles.length);
  for (let i = 0; i < order.length; i++) sizes[bodies.styleOf(order[i]).index]++;
  const byStyle = bodies.styles.map((style) =>
    sizes[style.index] > 0 ? writeGroup(builder, style, sizes[style.index]) : undefined,
  );
  const records = new Int32Array(bodies.count);
  const groups = new Int32Array(bodies.count);
  for (let i = 0; i < order.length; i++) {
    const body = order[i];
    const group = byStyle[bodies.styleOf(body).index] as Group;
    groups[body] = group.offset;
    records[body] = writeRecord(builder, group, bodies, body);
    const node = records[body] + layout.RECORD_NODE;
    if (group.flags & layout.FLAG_MOVES) writer.i32(node, builder.node(movers[writer.words[node >> 2]]));
  }
  const written = byStyle.filter((group) => group !== undefined);
  for (const { offset, flags } of written) writer.i32(offset + layout.GROUP_FLAGS, flags);
  const maxSamples = written.reduce((most, { samples }) => Math.max(most, samples), 0);
  return { records, groups, groupCount: written.length, maxSamples };
}

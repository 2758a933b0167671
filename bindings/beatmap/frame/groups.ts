// Sorts the objects into groups that a frame can treat alike, and writes both.
import * as layout from '../../../assembly/beatmap/layout.js';
import { type Body, NO_ROTATION, OBJECT_PROPERTIES } from '../load/model.js';
import { type Channel, eventAt } from '../timing/channel.js';
import { INSTANCE_KINDS } from './instance.js';
import type { TrackWriter } from './tracks.js';
import type { Leaf } from './tree.js';
import type { Writer } from './writer.js';

type Term = [channel: number, property: number];

/** The last parent that any of its tracks got before the object spawned. It matters only where two compete. */
function nodeAtSpawn({ tracks, spawn }: Body): number {
  const parented = tracks.filter((track) => track.parents.length > 0);
  if (parented.length < 2) return layout.NONE;
  return Math.max(...parented.map((track) => eventAt(track.parents, spawn)?.curve ?? layout.NONE));
}

export function groupBodies(bodies: readonly Body[]): Body[][] {
  const groups = new Map<string, Body[]>();
  for (const body of bodies) {
    const ownBits = body.ownCurves.reduce((bits, curve) => 2 * bits + Number(curve !== layout.NONE), 0);
    const key = [
      ownBits,
      body.kind === INSTANCE_KINDS.wall,
      nodeAtSpawn(body),
      ...body.tracks.map((track) => track.index),
    ].join();
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [body]);
    else group.push(body);
  }
  return [...groups.values()];
}

/** The five lists of terms, in the order of the layout. */
function termsOf({ tracks, ownCurves }: Body, trackWriter: TrackWriter): Term[][] {
  const lists: Term[][] = [[], [], [], [], []];
  const [parents, times, values, paths, own] = lists;
  const add = (list: Term[], channel: Channel | undefined, role: 'value' | 'path' | 'parent', property = 0) => {
    if (channel?.length) list.push([trackWriter.channel(channel, role), property]);
  };
  for (const track of tracks) {
    add(parents, track.parents, 'parent');
    add(times, track.values.get('time'), 'value');
    for (const [property, name] of OBJECT_PROPERTIES.entries()) {
      add(values, track.values.get(name), 'value', property);
      // An object's own animation replaces the paths of its tracks.
      if (ownCurves[property] === layout.NONE) add(paths, track.paths.get(name), 'path', property);
    }
  }
  for (const [property, curve] of ownCurves.entries()) if (curve !== layout.NONE) own.push([0, property]);
  return lists;
}

/** Writes a group and its objects, adds their leaves, and returns the most samples that one of them needs. */
export function writeGroup(writer: Writer, trackWriter: TrackWriter, bodies: readonly Body[], leaves: Leaf[]): number {
  const [first] = bodies;
  const lists = termsOf(first, trackWriter);
  const group = writer.allocate(layout.GROUP_BYTES + lists.flat().length * layout.TERM_BYTES);
  const wallFlag = first.kind === INSTANCE_KINDS.wall ? layout.FLAG_WALLS : 0;
  const rotationFlag = bodies.some((body) => body.localRotation !== NO_ROTATION)
    ? layout.FLAG_STATIC_LOCAL_ROTATION
    : 0;
  writer.i32(group + layout.GROUP_FLAGS, wallFlag | rotationFlag);
  writer.i32(group + layout.GROUP_NODE_AT_SPAWN, trackWriter.node(nodeAtSpawn(first)));
  let term = group + layout.GROUP_BYTES;
  for (const [index, list] of lists.entries()) {
    writer.i32(group + layout.GROUP_PARENT_TERMS + 4 * index, term);
    for (const [channel, property] of list) {
      writer.i32(term + layout.TERM_CHANNEL, channel);
      writer.i32(term + layout.TERM_PROPERTY, property);
      term += layout.TERM_BYTES;
    }
  }
  writer.i32(group + layout.GROUP_TERMS_END, term);
  for (const body of bodies)
    leaves.push({ spawn: body.spawn, end: body.end, record: writeRecord(writer, body), group });
  const [paths, own] = lists.slice(-2);
  return 2 * paths.length + own.length;
}

function writeRecord(writer: Writer, body: Body): number {
  const curves = body.ownCurves.filter((curve) => curve !== layout.NONE);
  const record = writer.allocate(layout.RECORD_BYTES + 4 * curves.length);
  writer.f64(record + layout.RECORD_SPAWN, body.spawn);
  writer.f64(record + layout.RECORD_LIFE_RATE, 1 / (body.end - body.spawn));
  writer.vector(record + layout.RECORD_WORLD_ROTATION, body.worldRotation);
  writer.vector(record + layout.RECORD_LOCAL_ROTATION, body.localRotation);
  writer.vector(record + layout.RECORD_SHAPE, body.shape);
  writer.vector(record + layout.RECORD_FLIGHT, body.flight);
  writer.vector(record + layout.RECORD_COLOR, body.color);
  writer.f32(record + layout.RECORD_DEPTH, body.depth);
  writer.i32(record + layout.RECORD_INDEX, body.index);
  writer.f32(record + layout.RECORD_INTERACTABLE, body.interactable);
  writer.f32(record + layout.RECORD_KIND, body.kind);
  for (const [index, curve] of curves.entries()) writer.i32(record + layout.RECORD_BYTES + 4 * index, curve);
  return record;
}

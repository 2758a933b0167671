// Parents, the player and scenery, as the game keeps them: a hierarchy of transforms that is played forward in time,
// and to which tracks write only while they change.
import {
  applied,
  euler,
  IDENTITY,
  mirroredTurn,
  mirroredVector,
  plus,
  product,
  rotation,
  scaled,
  scaling,
  translation,
  transposed,
} from './maths.js';
import { KINDS, listOf } from './tracks.js';

const INSTANT = 1e-7;
const PARTS = ['Root', 'Head', 'LeftHand', 'RightHand'];

const localOf = ({ position, turn, scale }) => product(translation(position), turn, scaling(scale));
export const worldOf = (node) => (node ? product(worldOf(node.parent), localOf(node)) : IDENTITY);
export const turnOf = (node) => (node ? product(turnOf(node.parent), node.turn) : IDENTITY);
const depthOf = (node) => (node ? 1 + depthOf(node.parent) : 0);

export function inverseOf(node) {
  if (!node) return IDENTITY;
  const shrink = scaling(node.scale.map((value) => (value === 0 ? 0 : 1 / value)));
  return product(shrink, transposed(node.turn), translation(scaled(node.position, -1)), inverseOf(node.parent));
}

function write(node, { position, localPosition, rotation: worldTurn, localRotation, scale }) {
  node.scale = scale ?? node.scale;
  node.position = localPosition ?? (position ? applied(inverseOf(node.parent), position) : node.position);
  node.turn = localRotation ?? (worldTurn ? product(transposed(turnOf(node.parent)), worldTurn) : node.turn);
}

function setParent(node, parent, world = worldOf(node), turn = turnOf(node)) {
  if (parent?.keepsWorld) {
    const local = product(inverseOf(parent), world);
    node.turn = product(transposed(turnOf(parent)), turn);
    node.position = local.slice(12, 15);
    node.scale = [0, 5, 10].map((at) => product(transposed(node.turn), local)[at]);
  }
  node.isStale ||= node.parent !== (parent ?? node.home);
  node.parent = parent ?? node.home;
}

export class ReferenceTransforms {
  constructor(map, tracks, side) {
    Object.assign(this, { map, tracks, side, unit: map.isV2 ? 0.6 : 1 });
    const endOf = ({ start, duration, fields }) => start + duration * (1 + (fields.repeat ?? 0)) + INSTANT / 100;
    this.moments = tracks.events
      .flatMap((event) => [event.start - INSTANT, event.start, endOf(event)])
      .sort((a, b) => a - b);
    this.endOf = endOf;
    this.probed = [];
    this.restart();
  }

  restart() {
    Object.assign(this, {
      now: -Infinity,
      nextMoment: 0,
      nextEvent: 0,
      nodes: [],
      parentByTrack: new Map(),
      prefabs: [],
    });
    this.parentEvents = [];
    const root = this.add({ isPlayer: true });
    const partOf = (name) => (name === 'Root' ? root : this.add({ isPlayer: true, home: root, parent: root }));
    this.player = Object.fromEntries(PARTS.map((name) => [name, partOf(name)]));
    this.pieces = (this.map.customData?.environment ?? []).map((statement) => this.addPiece(statement));
    this.probes = new Map(this.probed.map((track) => [track, this.addPiece({ track })]));
  }

  /** Makes `probes` hold a piece without a pose for each of these tracks. */
  probe(tracks) {
    this.probed = tracks;
    this.restart();
  }

  add(more) {
    const node = { position: [0, 0, 0], turn: IDENTITY, scale: [1, 1, 1], tracks: [], ...more };
    this.nodes.push(node);
    return node;
  }

  staticPose(fields) {
    const place = (value) => value && mirroredVector(scaled(value, this.unit), this.side);
    const turn = (value) => value && mirroredTurn(euler(value), this.side);
    return {
      ...{ position: place(fields.position), localPosition: place(fields.localPosition) },
      ...{ rotation: turn(fields.rotation), localRotation: turn(fields.localRotation) },
      scale: fields.scale && mirroredVector(fields.scale, this.side),
    };
  }

  addPiece(fields) {
    const node = this.add({ isStale: true });
    write(node, this.staticPose(fields));
    this.join(node, listOf(fields.track));
    return node;
  }

  join(node, tracks) {
    node.tracks = tracks;
    const parent = tracks.map((track) => this.parentByTrack.get(track)).findLast(Boolean);
    if (parent !== (node.parent === node.home ? undefined : node.parent)) setParent(node, parent);
  }

  fire({ type, fields, start }) {
    if (type === 'InstantiatePrefab') this.prefabs.push(this.addPiece(fields));
    if (type === 'AssignPlayerToTrack') {
      const part = this.player[fields.target ?? 'Root'];
      part.isStale ||= !part.isOnTrack;
      part.isOnTrack = true;
      this.join(part, [fields.track]);
    }
    if (type !== 'AssignTrackParent') return;
    const node = this.add({ isStale: true, keepsWorld: fields.worldPositionStays, fields });
    this.join(node, [fields.parentTrack]);
    const children = listOf(fields.childrenTracks);
    for (const track of children) this.parentByTrack.set(track, node);
    const taken = this.nodes.filter((child) => child.tracks.some((track) => children.includes(track)));
    for (const [child, ...place] of taken.map((each) => [each, worldOf(each), turnOf(each)]))
      setParent(child, node, ...place);
    if (!this.map.isV2) write(node, this.staticPose(fields));
    this.parentEvents.push({ start, children, node });
  }

  values({ tracks }, now) {
    const all = (property) => tracks.map((track) => this.tracks.value(track, property, now)).filter(Boolean);
    const unlessNone = (property, combine) => (all(property).length > 0 ? combine(all(property)) : undefined);
    const place = (list) => mirroredVector(scaled(list.reduce(plus), this.unit), this.side);
    const turn = (list) => mirroredTurn(product(...list.map(rotation)), this.side);
    return {
      ...{ position: unlessNone('position', place), localPosition: unlessNone('localPosition', place) },
      ...{ rotation: unlessNone('rotation', turn), localRotation: unlessNone('localRotation', turn) },
      scale: unlessNone('scale', (list) => list.reduce((a, b) => a.map((value, i) => value * b[i]))),
    };
  }

  hasChanged({ tracks }, now) {
    const isChange = (track, property) => {
      const event = this.tracks.started('AnimateTrack', track, property, now).at(-1);
      const moves = event && this.tracks.keysOf(event.fields[property])?.length > 1;
      return event !== undefined && (event.start > this.now || (moves && this.endOf(event) > this.now));
    };
    return tracks.some((track) => Object.keys(KINDS).some((property) => isChange(track, property)));
  }

  /** v2's parents and player are written anew in every frame. */
  swing(node, now) {
    const {
      position = [0, 0, 0],
      rotation: turn = IDENTITY,
      localRotation = IDENTITY,
      scale = [1, 1, 1],
    } = this.values(node, now);
    const start = {
      position: [0, 0, 0],
      rotation: [0, 0, 0],
      localRotation: [0, 0, 0],
      scale: [1, 1, 1],
      ...node.fields,
    };
    const swing = product(euler(start.rotation), turn);
    node.position = applied(swing, plus(scaled(start.position, 0.6), position));
    node.turn = product(swing, euler(start.rotation), euler(start.localRotation), localRotation);
    if (!node.isPlayer) node.scale = start.scale.map((value, i) => value * scale[i]);
  }

  step(now) {
    const { events } = this.tracks;
    for (; events[this.nextEvent]?.start <= now; this.nextEvent++) this.fire(events[this.nextEvent]);
    for (const node of this.nodes.filter(({ tracks }) => tracks.length > 0).sort((a, b) => depthOf(a) - depthOf(b))) {
      if (this.map.isV2 && (node.isPlayer || node.fields)) this.swing(node, now);
      else if (node.isStale || this.hasChanged(node, now)) write(node, this.values(node, now));
      node.isStale = false;
    }
    this.now = now;
  }

  playTo(now) {
    if (now < this.now) this.restart();
    for (; this.moments[this.nextMoment] < now; this.nextMoment++) {
      if (this.moments[this.nextMoment] > this.now) this.step(this.moments[this.nextMoment]);
    }
    this.step(now);
  }

  /** The parent of an object on `tracks` that spawned at `since`. */
  parentOf(tracks, since) {
    const last = (test) => this.parentEvents.findLast(test);
    const atSpawn = tracks
      .map((track) => last((e) => e.start <= since && e.children.includes(track)))
      .findLast(Boolean);
    return (last((e) => e.start > since && tracks.some((track) => e.children.includes(track))) ?? atSpawn)?.node;
  }
}

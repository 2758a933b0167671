// Movement packets built field by field from events, and a plain tracker of the same events. Shares nothing with the
// library.
import { varInt } from '../lpvec3/reference.js';
import { bigEndian, IDS, interactPacket, spawnPacket, velocityPacket } from './reference.js';

const NAMES =
  'orb sync explosion login move moveRotate minecart rotate vehicle own remove respawn head teleport ownTurn riders damage info uninfo';
const CLIENTBOUND_IDS = {
  767: '02 -- 20 2b 2e 2f -- 30 31 40 42 47 48 70 -- 5f 1a 3e 3d',
  768: '02 20 21 2c 2f 30 31 32 33 42 47 4c 4d 77 43 65 1a 40 3f',
  770: '-- 1f 20 2b 2e 2f 30 31 32 41 46 4b 4c 76 42 64 19 3f 3e',
  773: '-- 23 24 30 33 34 35 36 37 46 4b 50 51 7b 47 69 19 44 43',
  775: '-- 23 24 31 35 36 37 38 39 48 4d 52 53 7d 49 6b 19 46 45',
  777: '-- 23 24 32 36 37 38 39 3a 49 4e 54 55 80 4a 6d 19 47 46',
};
const SERVERBOUND_NAMES = ['position', 'positionLook', 'look', 'ground', 'steer'];

/** NaN if the protocol lacks the packet. */
export function idOf(protocol, name) {
  if (name === 'accept') return protocol === 777 ? 0 : Number.NaN;
  if (SERVERBOUND_NAMES.includes(name)) {
    const first = protocol >= 775 ? 0x1e : protocol >= 771 ? 0x1d : protocol >= 768 ? 0x1c : 0x1a;
    return first + SERVERBOUND_NAMES.indexOf(name);
  }
  const [, ids] = Object.entries(CLIENTBOUND_IDS).findLast(([first]) => first <= protocol);
  return Number.parseInt(ids.split(' ')[NAMES.split(' ').indexOf(name)], 16);
}

const doubles = (values) => bigEndian(Float64Array, values);
const floats = (values) => bigEndian(Float32Array, values);
const shorts = (values) => bigEndian(Int16Array, values);
const int = (value) => bigEndian(Int32Array, [value]);
const text = (value) => [...varInt(Buffer.byteLength(value)), ...Buffer.from(value)];
const list = (items, each) => [...varInt(items.length), ...items.flatMap(each)];
const change = (e) => [...doubles(e.position), ...doubles(e.vector), ...floats(e.look), ...int(e.flags)];

function moveFields(protocol, { id, deltas, isStepped, ground }, angles) {
  if (protocol < 777) return [varInt(id), shorts(deltas[0]), angles, ground];
  if (!isStepped) return [varInt(id), ground, shorts(deltas[0]), angles];
  return [varInt(id), varInt(2 * deltas.length + ground), deltas.map((d, i) => [varInt(100 * i), shorts(d)]), angles];
}

function syncFields(protocol, { id, points, isStepped, vector, look, ground, flags }) {
  if (protocol < 777) return [varInt(id), doubles(points[0]), doubles(vector), floats(look), ground];
  const path = isStepped
    ? [1, list(points, (point, i) => [...doubles(point), ...varInt(100 * i)])]
    : [flags & 2, doubles(points[0])];
  return [varInt(id), path, floats(look), ground];
}

function explosionFields(protocol, { position, vector, ground, tail, blocks = tail.length }) {
  if (protocol === 767) {
    return [doubles(position), floats([4]), varInt(blocks), Array(3 * blocks).fill(9), floats(vector), tail];
  }
  return [doubles(position), protocol >= 773 ? [floats([4]), int(7)] : [], ground, ground ? doubles(vector) : [], tail];
}

export const uuidBytes = (seed) =>
  Array.from({ length: 16 }, (_, i) => (i === seed % 16 ? 2 * (seed >> 4) : 16 * i + 9) & 255);
export const uuidText = (seed) =>
  Buffer.from(uuidBytes(seed))
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const tag = (type, ...payload) => [type, 0, 1, 0x6b, ...payload];
/** A compound with every type of NBT. */
const DISPLAY_NAME = [
  10,
  [1, 2, 4, 8, 4, 8].map((bytes, i) => tag(i + 1, Array(bytes).fill(10))),
  [tag(7, int(2), 9, 9), tag(8, 0, 2, 9, 9), tag(11, int(1), int(9)), tag(12, int(1), int(9), int(9))],
  [tag(9, 10, int(2), tag(1, 5), 0, 0), tag(9, 0, int(0)), tag(10, 0)],
  0,
].flat(5);

/** The low byte of `flags` says which fields an entry has, but for the profile, which `ground` says. */
function infoFields(protocol, { profiles, flags, ground, tail, displayName = DISPLAY_NAME }) {
  const actions = ((flags & 0xfe) | ground) & (protocol === 767 ? 63 : protocol === 768 ? 127 : 255);
  const blob = list(tail, (byte) => byte);
  const entry = ([uuid, name], i) => {
    const fields = [
      [text(name), i % 2 ? [2, text('textures'), blob, 1, blob, text(''), 0, 0] : 0],
      i % 2 ? 0 : [1, Array(24).fill(7), blob, blob],
      3,
      1,
      varInt(300),
      i % 3 === 2 ? 0 : [1, i % 3 ? [8, 0, 1, 65] : displayName],
      varInt(-1),
      1,
    ];
    return [uuidBytes(uuid), fields.filter((_, bit) => actions & (1 << bit))].flat(4);
  };
  return [actions, list(profiles, entry)];
}

const FIELDS = {
  damage: (_, e) => [
    varInt(e.id),
    varInt(e.flags),
    varInt((e.ids[0] ?? -1) + 1),
    9,
    e.ground,
    e.ground ? doubles(e.position) : [],
  ],
  info: infoFields,
  uninfo: (_, e) => list(e.profiles, ([uuid]) => uuidBytes(uuid)),
  accept: (_, e) => [varInt(300), doubles(e.position), floats(e.look)],
  orb: (_, e) => [varInt(e.id), doubles(e.position), 0, 7],
  move: (protocol, e) => moveFields(protocol, e, []),
  moveRotate: (protocol, e) => moveFields(protocol, e, e.angles.slice(0, 2)),
  rotate: (protocol, { id, angles: [yaw, pitch], ground }) =>
    protocol < 777 ? [varInt(id), yaw, pitch, ground] : [varInt(id), ground, yaw, pitch],
  head: (_, e) => [varInt(e.id), e.angles[2]],
  sync: syncFields,
  teleport: (protocol, e) => [
    varInt(e.id),
    protocol === 767 ? [doubles(e.position), e.angles.slice(0, 2)] : change(e),
    e.ground,
  ],
  own: (protocol, e) =>
    protocol === 767 ? [doubles(e.position), floats(e.look), e.flags & 31, varInt(300)] : [varInt(300), change(e)],
  ownTurn: (protocol, { look, flags }) =>
    look.map((angle, i) => [floats([angle]), protocol >= 773 ? (flags >> (3 + i)) & 1 : []]),
  riders: (_, e) => [varInt(e.id), list(e.ids, (id) => varInt(id))],
  vehicle: (_, e) => [doubles(e.position), floats(e.look)],
  minecart: (_, e) => [
    varInt(e.id),
    list(e.points, (point) => [...doubles(point), ...doubles(e.vector), ...e.angles.slice(0, 2), ...floats([1])]),
  ],
  remove: (_, e) => list(e.ids, (id) => varInt(id)),
  explosion: explosionFields,
  login: (_, e) => [
    int(e.id),
    0,
    list(['a:b', 'c:d'], text),
    20,
    varInt(200),
    9,
    0,
    1,
    0,
    3,
    text(e.dimension),
    e.tail,
  ],
  respawn: (_, e) => [3, text(e.dimension), e.tail, e.flags & 3],
  position: (protocol, e) => [doubles(e.position), playerFlags(protocol, e)],
  positionLook: (protocol, e) => [doubles(e.position), floats(e.look), playerFlags(protocol, e)],
  look: (protocol, e) => [floats(e.look), playerFlags(protocol, e)],
  ground: (protocol, e) => [playerFlags(protocol, e)],
  steer: (protocol, e) => [doubles(e.position), floats(e.look), protocol >= 769 ? e.ground : []],
};

/** From 768 on, bit 1 is a collision with a wall. */
const playerFlags = (protocol, { ground, flags }) => ground | (protocol >= 768 ? flags & 2 : 0);

const DEFAULTS = {
  id: 7,
  ids: [],
  uuid: 1,
  profiles: [[1, 'Alex']],
  position: [1.5, 64, -2.5],
  vector: [0.5, 0.25, -0.75],
  deltas: [[4096, 0, -1]],
  points: [[3, 4, 5]],
  angles: [64, -32, 16],
  look: [30, -20],
  flags: 0,
  ground: 1,
  isStepped: false,
  dimension: 'minecraft:overworld',
  tail: [1, 2, 3],
};
export const event = (name, fields = {}) => ({ name, ...DEFAULTS, ...fields });

/** The packets of an event, as `stream` takes them. A protocol that lacks the packet gives none. */
export function packetsOf(protocol, e) {
  const { name, id: entityId, vector, position, framing } = e;
  const [yaw, pitch, headYaw] = e.angles;
  const spawn = { entityId, uuid: uuidBytes(e.uuid), type: e.flags, position, vector, pitch, yaw, headYaw, data: 0 };
  if (name === 'spawn') return [{ ...spawnPacket(protocol, spawn), framing }];
  if (name === 'velocity') return [{ ...velocityPacket(protocol, { entityId, vector }), framing }];
  if (name === 'reconfigure') return [{ bytes: [IDS[protocol][2]] }, { bytes: [1, 0] }, { bytes: [3] }];
  if (name === 'other') return [{ bytes: [0x0a, ...e.tail], framing }];
  if (name === 'attack') {
    const attack = { entityId, vector, action: 1, hand: 0, sneaking: 0 };
    return [protocol >= 775 ? { bytes: [1, ...varInt(entityId)] } : interactPacket(protocol, attack)];
  }
  const id = idOf(protocol, name);
  return Number.isNaN(id) ? [] : [{ bytes: [varInt(id), FIELDS[name](protocol, e)].flat(4), framing }];
}

const unknown = () => [Number.NaN, Number.NaN, Number.NaN];
const blank = () => ({
  base: unknown(),
  position: unknown(),
  velocity: unknown(),
  angles: unknown(),
  onGround: 0,
  type: -1,
});
const degrees = (step) => (step * 360) / 256;
const stateOf = (entityId, { position, velocity, angles, onGround, type }) =>
  structuredClone({ entityId, position, velocity, angles, onGround, type });

export class ReferenceTracker {
  others = new Map();
  self;
  selfId;
  isComplete = false;
  dimension;
  vehicle;
  removedVehicle;
  names = new Map();
  /** These two grow, until their user empties them. */
  hits = [];
  newPlayers = [];

  constructor(protocol) {
    this.protocol = protocol;
  }

  entities() {
    const all = [...(this.self ? [[this.selfId ?? -1, this.self]] : []), ...this.others];
    return all.map(([id, entity]) => stateOf(id, entity));
  }

  players() {
    return [this.self, ...this.others.values()].flatMap((entity) => entity?.player ?? []);
  }

  own() {
    this.self ??= blank();
    return this.self;
  }

  find(id, isSpawn = false) {
    if (id === this.selfId) return this.own();
    if (!this.others.has(id) && (isSpawn || !this.isComplete)) this.others.set(id, blank());
    return this.others.get(id);
  }

  /** Returns the angles before the entity's own limit. */
  changeLook(entity, look, flags, isLimitedFirst) {
    for (const i of [0, 1]) entity.angles[i] = flags & (8 << i) ? Math.fround(entity.angles[i] + look[i]) : look[i];
    const limited = (pitch) => Math.max(-90, Math.min(pitch, 90));
    const wanted = entity.angles.with(1, isLimitedFirst ? limited(entity.angles[1]) : entity.angles[1]);
    entity.angles[1] = this.protocol === 767 ? wanted[1] : limited(wanted[1] % 360);
    return wanted;
  }

  teleport(entity, { position, vector, look, flags }) {
    const [oldYaw, oldPitch] = entity.angles;
    entity.position = position.map((value, axis) => (flags & (1 << axis) ? entity.position[axis] + value : value));
    const wanted = this.changeLook(entity, look, flags, this.protocol >= 770);
    if (this.protocol === 767) {
      entity.velocity = entity.velocity.map((value, axis) => (flags & (1 << axis) ? value : 0));
      return;
    }
    let [x, y, z] = entity.velocity;
    if (flags & 256) {
      const [b, a] = [oldYaw, oldPitch].map((old, i) => Math.fround(old - wanted[i]) * (Math.PI / 180));
      [y, z] = [y * Math.cos(a) + z * Math.sin(a), z * Math.cos(a) - y * Math.sin(a)];
      [x, z] = [x * Math.cos(b) + z * Math.sin(b), z * Math.cos(b) - x * Math.sin(b)];
    }
    entity.velocity = [x, y, z].map((old, axis) => (flags & (32 << axis) ? old + vector[axis] : vector[axis]));
  }

  ride(vehicle, removedVehicle) {
    Object.assign(this, { vehicle, removedVehicle });
  }

  *forget() {
    for (const [id, entity] of this.others)
      yield { cause: 'remove', ticks: 0, ...stateOf(id, entity), isUnordered: true };
    this.others.clear();
  }

  /** The rows of an event whose first packet gives `row`, if any. */
  *apply(e, row) {
    const { name, id, position } = e;
    const ownId = this.selfId ?? -1;
    const hasSteps = this.protocol === 777 && e.isStepped;
    const isAboutOther = ['velocity', 'move', 'moveRotate', 'rotate', 'head', 'sync', 'teleport', 'minecart'].includes(
      name,
    );
    if (name === 'teleport' && this.protocol > 767 && id === this.removedVehicle) {
      return yield* this.apply({ ...e, name: 'own' });
    }
    const entity = isAboutOther ? this.find(id) : undefined;
    if (isAboutOther && entity === undefined) return;
    const isVehicleReplaced = ['spawn', 'orb'].includes(name) && [this.vehicle, this.removedVehicle].includes(id);
    if (isVehicleReplaced || ['login', 'respawn', 'reconfigure'].includes(name)) this.ride(undefined);
    const move = (cause, of = entity, entityId = id) => ({ cause, ticks: 0, ...stateOf(entityId, of) });
    const turn = (target, look) => target.angles.splice(0, 2, ...look);
    const coarseLook = e.angles.slice(0, 2).map(degrees);
    if (['move', 'moveRotate', 'rotate', 'sync', 'teleport'].includes(name)) entity.onGround = e.ground;
    if (['moveRotate', 'rotate', 'minecart'].includes(name)) turn(entity, coarseLook);

    if (name === 'spawn' || name === 'orb') {
      const fields = name === 'spawn' && { velocity: row.vector, angles: e.angles.map(degrees), type: e.flags };
      const isPlayer = name === 'spawn' && this.names.has(e.uuid);
      const player = isPlayer ? { entityId: id, uuid: uuidText(e.uuid), name: this.names.get(e.uuid) } : undefined;
      if (isPlayer) this.newPlayers.push(player);
      yield move('spawn', Object.assign(this.find(id, true), blank(), { base: position, position, player }, fields));
    } else if (name === 'velocity') {
      entity.velocity = row.vector;
      yield move('velocity');
    } else if (name === 'move' || name === 'moveRotate') {
      for (const [i, delta] of e.deltas.slice(0, hasSteps ? undefined : 1).entries()) {
        entity.base = entity.base.map((base, axis) =>
          delta[axis] === 0 ? base : (Math.round(base * 4096) + delta[axis]) / 4096,
        );
        entity.position = entity.base;
        yield { ...move('move'), ticks: hasSteps ? 100 * i : 0 };
      }
    } else if (name === 'rotate' || name === 'head') {
      if (name === 'head') entity.angles[2] = degrees(e.angles[2]);
      yield move(name);
    } else if (name === 'sync') {
      turn(entity, e.look);
      for (const [i, point] of e.points.slice(0, hasSteps ? undefined : 1).entries()) {
        yield {
          ...move('sync', Object.assign(entity, { base: point, position: point })),
          ticks: hasSteps ? 100 * i : 0,
        };
      }
    } else if (name === 'teleport') {
      if (this.protocol > 767) this.teleport(entity, e);
      else turn(Object.assign(entity, { base: position, position }), coarseLook);
      yield move('teleport');
    } else if (name === 'minecart') {
      for (const point of e.points)
        yield move('minecart', Object.assign(entity, { position: point, velocity: e.vector }));
    } else if (name === 'own' && (this.protocol === 767 || this.vehicle === undefined)) {
      this.teleport(this.own(), e);
      yield move('teleport', this.self, ownId);
    } else if (name === 'ownTurn') {
      this.changeLook(this.own(), e.look, this.protocol >= 773 ? e.flags : 0, this.protocol >= 773);
      yield move('rotate', this.self, ownId);
    } else if (name === 'riders' && (this.others.has(id) || !this.isComplete)) {
      if (e.ids.includes(this.selfId)) this.ride(id);
      else if (id === this.vehicle) this.ride(undefined);
    } else if (name === 'explosion' && (e.ground || this.protocol === 767)) {
      const knockback = this.protocol === 767 ? e.vector.map(Math.fround) : e.vector;
      this.own().velocity = this.own().velocity.map((value, axis) => value + knockback[axis]);
      if (knockback.some((value) => value !== 0))
        this.hits.push({ entityId: ownId, attackerId: -1, damageType: -1, knockback });
      yield move('explosion', this.self, ownId);
    } else if (name === 'damage') {
      this.hits.push({ entityId: id, attackerId: e.ids[0] ?? -1, damageType: e.flags, knockback: unknown() });
    } else if (name === 'info' && e.ground) {
      for (const [uuid, playerName] of e.profiles) this.names.set(uuid, this.names.get(uuid) ?? playerName);
    } else if (name === 'uninfo') {
      for (const [uuid] of e.profiles) this.names.delete(uuid);
    } else if (name === 'accept') {
      turn(Object.assign(this.own(), { position }), e.look);
      yield move('move', this.self, ownId);
    } else if (name === 'remove') {
      for (const gone of e.ids) {
        if (gone === this.vehicle) this.ride(undefined, gone);
        if (this.isComplete && gone !== this.selfId && !this.others.has(gone)) continue;
        yield move('remove', (gone === this.selfId ? this.self : this.others.get(gone)) ?? blank(), gone);
        if (gone === this.selfId) this.self = undefined;
        this.others.delete(gone);
      }
    } else if (name === 'login' || name === 'respawn') {
      const keepsMotion = name === 'respawn' && e.flags & 2;
      this.self = keepsMotion
        ? { ...this.own(), base: unknown(), position: unknown() }
        : { ...blank(), velocity: [0, 0, 0] };
      if (name === 'login') Object.assign(this, { selfId: id, isComplete: true });
      if (name === 'login' || e.dimension !== this.dimension) yield* this.forget();
      this.dimension = e.dimension;
    } else if (name === 'reconfigure') {
      this.self = undefined;
      this.names.clear();
      yield* this.forget();
    } else if (name === 'vehicle' || name === 'steer') {
      const onGround = name === 'steer' && this.protocol >= 769 ? e.ground : 0;
      yield move('vehicle', { ...blank(), position, angles: [...e.look, Number.NaN], onGround }, ownId);
    } else if (name === 'attack') {
      yield move('attack', blank());
    } else if (SERVERBOUND_NAMES.includes(name)) {
      this.own().onGround = e.ground;
      if (name.startsWith('position')) this.self.position = position;
      if (/look/i.test(name)) turn(this.self, e.look);
      yield move({ look: 'rotate', ground: 'ground' }[name] ?? 'move', this.self, ownId);
    }
  }
}

/** The packets of `events`, each with the `moves`, `hits` and `newPlayers` that it gives, and the tracker after them. */
export function tracked(protocol, events) {
  const tracker = new ReferenceTracker(protocol);
  const packets = events.flatMap((e) =>
    packetsOf(protocol, e).map((packet, i) => ({
      ...packet,
      moves: i === 0 ? [...tracker.apply(e, packet.row)] : [],
      hits: tracker.hits.splice(0),
      newPlayers: tracker.newPlayers.splice(0),
    })),
  );
  return { packets, tracker };
}

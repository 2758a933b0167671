// Writes the game's world packets, with BigInt and without any code of kinevox.

export const PROTOCOLS = [767, 768, 769, 770, 771, 772, 773, 774, 775, 776, 777];

const NAMES = ['chunk', 'unload', 'block', 'section', 'login', 'respawn', 'configure'];
const IDS = {
  767: [0x27, 0x21, 0x09, 0x49, 0x2b, 0x47, 0x69],
  768: [0x28, 0x22, 0x09, 0x4e, 0x2c, 0x4c, 0x70],
  770: [0x27, 0x21, 0x08, 0x4d, 0x2b, 0x4b, 0x6f],
  773: [0x2c, 0x25, 0x08, 0x52, 0x30, 0x50, 0x74],
  775: [0x2d, 0x25, 0x08, 0x54, 0x31, 0x52, 0x76],
  777: [0x2e, 0x26, 0x08, 0x56, 0x32, 0x54, 0x78],
};

export const idsOf = (protocol) =>
  IDS[protocol] ? Object.fromEntries(NAMES.map((name, at) => [name, IDS[protocol][at]])) : idsOf(protocol - 1);

export const join = (...parts) => Buffer.concat(parts.map((part) => Uint8Array.from(part)));

export function varInt(value) {
  const rest = value >>> 7;
  return rest === 0 ? [value & 127] : [(value & 127) | 128, ...varInt(rest)];
}

/** Big-endian. */
export const int = (value, bytes) =>
  Array.from({ length: bytes }, (_, at) => Number((BigInt(value) >> BigInt(8 * (bytes - 1 - at))) & 255n));
export const string = (text) => [...varInt(Buffer.byteLength(text)), ...Buffer.from(text)];
export const tag = (type, name, value) => [type, ...int(name.length, 2), ...Buffer.from(name), ...value];

const bitField = (...fields) =>
  int(
    fields.reduce((all, [value, bits]) => (all << BigInt(bits)) | BigInt.asUintN(bits, BigInt(value)), 0n),
    8,
  );

/** `{ width, palette, values }`, or `{ width: 0, palette: [value] }`. `stated` and `longs` write wrong numbers. */
function container(protocol, { width, palette, values = [], stated = width, longs, filler = 0n }) {
  const perLong = Math.floor(64 / width);
  const data = Buffer.alloc(width === 0 ? 0 : 8 * Math.ceil(values.length / perLong));
  for (let long = 0; long < data.length / 8; long++) {
    let bits = filler;
    for (const value of Array.from(values.slice(long * perLong, (long + 1) * perLong)).reverse()) {
      bits = (bits << BigInt(width)) | BigInt(value);
    }
    data.writeBigUInt64BE(BigInt.asUintN(64, bits), 8 * long);
  }
  const length = palette && width > 0 ? varInt(palette.length) : [];
  const count = protocol < 770 ? varInt(longs ?? data.length / 8) : [];
  return join([stated], length, (palette ?? []).flatMap(varInt), count, data);
}

export const uniform = (state) => ({ width: 0, palette: [state] });

/** A section with these 4,096 states, as the game would pack it. */
export function sectionOf(states) {
  const palette = [...new Set(states)];
  if (palette.length === 1) return uniform(palette[0]);
  if (palette.length > 256) return { width: 16, values: states };
  const width = Math.max(4, Math.ceil(Math.log2(palette.length)));
  return { width, palette, values: Array.from(states, (state) => palette.indexOf(state)) };
}

export const statesOf = ({ width, palette, values }) =>
  Array.from({ length: 4096 }, (_, at) => (width === 0 ? palette[0] : palette ? palette[values[at]] : values[at]));

function heightmapsOf(protocol) {
  const longs = new Array(37 * 8).fill(0xa5);
  if (protocol >= 770) return [2, 1, 37, ...longs, 4, 37, ...longs];
  return [
    10,
    ...tag(12, 'MOTION_BLOCKING', [...int(37, 4), ...longs]),
    ...tag(9, 'names', [8, ...int(1, 4), 0, 1, 65]),
    0,
  ];
}

export function chunkPacket(protocol, { x = 0, z = 0, sections, heightmaps = heightmapsOf(protocol), padding = [] }) {
  const counts = protocol >= 775 ? [1, 2, 3, 4] : [1, 2];
  const parts = sections.map((section) =>
    join(counts, container(protocol, section), container(protocol, section.biomes ?? uniform(40))),
  );
  const data = join(...parts, padding);
  // No block entities, and no light.
  return join(
    [idsOf(protocol).chunk],
    int(x, 4),
    int(z, 4),
    heightmaps,
    varInt(data.length),
    data,
    new Array(7).fill(0),
  );
}

export const unloadPacket = (protocol, x, z) => join([idsOf(protocol).unload], int(z, 4), int(x, 4));

export const blockPacket = (protocol, [x, y, z], state) =>
  join([idsOf(protocol).block], bitField([x, 26], [z, 26], [y, 12]), varInt(state));

/** `changes` are `[x, y, z, state]` within the section. */
export function sectionPacket(protocol, [x, y, z], changes) {
  const records = changes.flatMap(([dx, dy, dz, state]) => varInt(state * 4096 + dx * 256 + dz * 16 + dy));
  return join([idsOf(protocol).section], bitField([x, 22], [z, 22], [y, 20]), varInt(changes.length), records);
}

const spawnInfo = (protocol, type, name) => [
  ...varInt(type),
  ...string(name),
  ...new Array(protocol > 767 ? 15 : 14).fill(0),
];

export const loginPacket = (protocol, type, name, selfId = 1) =>
  join(
    [idsOf(protocol).login],
    int(selfId, 4),
    [0, 1],
    string(name),
    [20, 10, 10, 0, 1, 0],
    spawnInfo(protocol, type, name),
    [0],
  );

export const respawnPacket = (protocol, type, name) =>
  join([idsOf(protocol).respawn], spawnInfo(protocol, type, name), [0]);

export const configurePacket = (protocol) => join([idsOf(protocol).configure]);

/** `types` are `[name]`, `[name, minY, height]` or `[name, the bytes of its NBT]`. */
export function registryPacket(types, registry = 'minecraft:dimension_type') {
  const nested = tag(10, 'effects', [...tag(3, 'height', int(7, 4)), 0]);
  const entries = types.map(([name, minY, height]) => {
    if (minY === undefined) return [...string(name), 0];
    if (height === undefined) return [...string(name), 1, ...minY];
    return [
      ...string(name),
      1,
      10,
      ...tag(3, 'height', int(height, 4)),
      ...nested,
      ...tag(2, 'min_y', int(minY, 2)),
      0,
    ];
  });
  return Object.assign(join([7], string(registry), varInt(types.length), ...entries), { state: 'configuration' });
}

/** What a reader hands over for these packets. */
export function batchOf(...packets) {
  const id = Int32Array.from(packets, (packet) => packet[0]);
  const state = packets.map((packet) => packet.state ?? 'play');
  return { selected: { count: packets.length, id, state, packet: (row) => Uint8Array.from(packets[row]) } };
}

/** A `recording.tmcpr` of `[timeMs, packet]`, from the login on. Packets with a `state` go into the configuration. */
export function recordingOf(timed, name = 'Alex') {
  const early = timed.filter(([, packet]) => packet.state).map(([, packet]) => [0, packet]);
  const opening = [[0, join([2], new Array(16).fill(0xab), string(name), [0])], ...early, [0, [3]]];
  const records = [...opening, ...timed.filter(([, packet]) => !packet.state)];
  return Buffer.concat(records.map(([time, packet]) => join(int(time, 4), int(packet.length, 4), packet)));
}

import { deepStrictEqual } from 'node:assert';
import { createCipheriv } from 'node:crypto';
import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { unzipSync } from 'fflate';
import { accelerate } from 'kinevox/minecraft-protocol';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cut, noise } from '../packets/arbitraries.js';
import { frame } from '../packets/reference.js';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { requirePeer } from './peer.js';
import { dataOf, LIBRARIES, lightOf, playScript } from './scripts.js';

const SECRET = Buffer.from(noise(16, 256, 3));
const PIECE_SIZES = [1, 2, 1400, 7, 30_000, 300];
const OPTIONS = { username: 'tester', auth: 'offline', hideErrors: true, validateChannelProtocol: false };
const PROTOCOLS = dataOf.versionsByMinecraftVersion.pc;
const HOT = ['rel_entity_move', 'entity_move_look', 'entity_look', 'entity_head_rotation', 'entity_velocity'];

function socketInMemory() {
  return new Duplex({ read() {}, write: (_bytes, _encoding, done) => done() });
}

/** Sections of light are the one value whose type differs. */
function comparable(value) {
  if (!Array.isArray(value?.skyLight)) return value;
  const { skyLight, blockLight } = value;
  return {
    ...value,
    skyLight: skyLight.map((light) => Buffer.from(light)),
    blockLight: blockLight.map((light) => Buffer.from(light)),
  };
}

/** Every event that `client` emits, and everything that it writes, while it receives `bytes`. */
async function eventsOf(client, bytes, { isEncrypted = true, last = 'kick_disconnect' } = {}) {
  const socket = socketInMemory();
  const events = [];
  for (const method of ['emit', 'write']) {
    const original = client[method];
    client[method] = (name, ...values) => {
      if (name !== 'newListener') events.push([method, name, ...values.map(comparable)]);
      return original.call(client, name, ...values);
    };
  }
  const done = new Promise((resolve) => client.on(last, resolve));
  client.setSocket(socket);
  client.emit('connect');
  if (isEncrypted) client.setEncryption(SECRET);
  // mineflayer loads its plugins on a timer.
  await new Promise((resolve) => setTimeout(resolve));
  const wire = isEncrypted ? createCipheriv('aes-128-cfb8', SECRET, SECRET).update(bytes) : Buffer.from(bytes);
  for (const piece of cut(wire, PIECE_SIZES)) socket.push(piece);
  await done;
  await setImmediate();
  socket.destroy();
  await once(client, 'end');
  return events;
}

async function bothWays(minecraft, version, bytes, options = {}) {
  const results = [];
  for (const isAccelerated of [false, true]) {
    const client = minecraft.createClient({ ...OPTIONS, version, connect() {}, ...options });
    if (isAccelerated) accelerate(client);
    client.on('error', () => {});
    results.push(await eventsOf(client, bytes, options));
  }
  return results;
}

function expectSameEvents(plain, accelerated) {
  expect(accelerated.map(([, name]) => name).join()).toBe(plain.map(([, name]) => name).join());
  for (const [i, event] of plain.entries()) deepStrictEqual(accelerated[i], event);
}

describe.each(LIBRARIES)('minecraft-protocol $release', ({ minecraft, isNewest }) => {
  const byProtocol = new Map(
    minecraft.supportedVersions.map((version) => [PROTOCOLS[version]?.version ?? version, version]),
  );
  const versions = isNewest ? [...byProtocol.values()] : ['1.8.8', minecraft.supportedVersions.at(-1)];

  test.each(versions)('%s: the events are the same with and without accelerate', async (version) => {
    const { bytes, count } = playScript(minecraft, version);
    const [plain, accelerated] = await bothWays(minecraft, version, bytes);
    expect(plain.filter(([, name]) => name === 'packet').length).toBe(count);
    expectSameEvents(plain, accelerated);
  });

  test("the hot packets and the light bypass the client's parser", async () => {
    const version = isNewest ? '1.21.11' : '1.21.4';
    const client = minecraft.createClient({ ...OPTIONS, version, connect() {} });
    accelerate(client);
    const parsed = new Set();
    client.on('state', () => {
      const { deserializer } = client;
      const { parsePacketBuffer } = deserializer;
      deserializer.parsePacketBuffer = (packet) => {
        const result = parsePacketBuffer.call(deserializer, packet);
        if (result.metadata.size === packet.length && !(result.data.params?.velocity?.x > 3))
          parsed.add(result.data.name);
        return result;
      };
    });
    const sections = [];
    client.on('map_chunk', ({ skyLight }) => sections.push(...skyLight));
    await eventsOf(client, playScript(minecraft, version, { isOdd: false }).bytes);
    expect(parsed).toContain('entity_status');
    expect([...HOT, 'sync_entity_position', 'map_chunk', 'update_light'].filter((name) => parsed.has(name))).toEqual(
      [],
    );
    expect(sections[0]).toEqual(lightOf(1)[0]);
  });

  test('a server can accelerate its clients, and still answers an old ping', async () => {
    const version = '1.21.4';
    const handshake = [0, 0x81, 6, 1, 97, 0, 1, 2];
    const stream = Buffer.concat([frame(handshake), frame([0, 1, 97, ...noise(16, 256, 1)])]);
    for (const [bytes, last] of [
      [stream, 'login_start'],
      [Buffer.of(0xfe), 'legacy_server_list_ping'],
    ]) {
      const results = [];
      for (const prepare of [() => {}, accelerate]) {
        const client = new minecraft.Client(true, version).on('set_protocol', () => (client.state = 'login'));
        prepare(client);
        results.push(await eventsOf(client, bytes, { isEncrypted: false, last }));
      }
      expectSameEvents(...results);
    }
  });
});

describe('with the newest minecraft-protocol', () => {
  const { minecraft } = LIBRARIES.at(-1);
  const withTail = (...frames) => Buffer.concat([playScript(minecraft, '1.21.11', { isShort: true }).bytes, ...frames]);

  test('a layout from customPackets is left to the parser', async () => {
    const fields = [
      { name: 'entityId', type: 'varint' },
      { name: 'headYaw', type: 'u8' },
    ];
    const types = { packet_entity_head_rotation: ['container', fields] };
    // No other test uses this release, whose shared schema the option changes.
    const client = new minecraft.Client(false, '1.12.1', { '1.12': { play: { toClient: { types } } } });
    accelerate(client);
    client.state = 'play';
    const events = await eventsOf(client, frame([0x36, 5, 200]), { last: 'entity_head_rotation' });
    expect(events.find(([, name]) => name === 'entity_head_rotation')[2]).toEqual({ entityId: 5, headYaw: 200 });
  });

  test("a packet that the parser throws at gives the client's own error, and no more packets", async () => {
    const bytes = withTail(frame([0x63, 1, 1, 2], 256), frame([0x51, 1, 2], 256));
    const results = await bothWays(minecraft, '1.21.11', bytes, { last: 'error' });
    const [plain, accelerated] = results.map((events) => events.map(([, name, error]) => [name, error?.message]));
    expect(plain.at(-2)).toEqual(['error', expect.stringContaining('Parse error for play.toClient')]);
    expect(accelerated).toEqual(plain);
  });

  test('a broken zlib stream is skipped, as the client does', async () => {
    const bytes = withTail(Buffer.of(5, 0x80, 2, 1, 2, 3), frame([0x51, 1, 2], 256));
    expectSameEvents(...(await bothWays(minecraft, '1.21.11', bytes, { last: 'entity_head_rotation' })));
  });

  test.each([
    ['frame-too-long', [0xff, 0xff, 0xff, 0xff, 0x0f]],
    ['packet-too-long', [6, 0xff, 0xff, 0xff, 0xff, 0x07, 1]],
    ['invalid-compression', [1, 0x80]],
  ])('%s is an error of the client, and ends it', async (code, tail) => {
    const client = minecraft.createClient({ ...OPTIONS, version: '1.21.11', connect() {} });
    accelerate(client);
    const socket = socketInMemory();
    client.setSocket(socket);
    client.emit('connect');
    const errors = [];
    client.on('error', (error) => errors.push([error.code, error.offset]));
    socket.push(withTail(Buffer.from(tail)));
    await new Promise((resolve) => client.on('end', resolve));
    expect(errors).toEqual([[code, withTail().length]]);
  });

  test('it checks the client before it changes anything', () => {
    const client = new minecraft.Client(false, '1.21.11');
    expect(() => accelerate({ _client: client })).toThrow('pass bot._client');
    delete client._mcBundle;
    const before = [Object.keys(client), Object.keys(client.splitter)];
    expect(() => accelerate(client)).toThrow('minecraft-protocol 1.54 to 1.68, got an object without _mcBundle');
    expect([Object.keys(client), Object.keys(client.splitter)]).toEqual(before);
    client.state = 'play';
    expect(() => accelerate(client)).toThrow('right after it is made');
  });

  test('a second call changes nothing', () => {
    const client = new minecraft.Client(false, '1.21.11');
    accelerate(client);
    const { _transform } = client.splitter;
    accelerate(client);
    expect(client.splitter._transform).toBe(_transform);
  });

  /** What mineflayer makes of a stream: its events, its entities, and its chunks with their light. */
  async function botAfter(version, bytes, prepare) {
    const bot = requirePeer('mineflayer').createBot({ ...OPTIONS, version, connect() {}, physicsEnabled: false });
    prepare(bot._client);
    const emit = vi.spyOn(bot, 'emit');
    onTestFinished(() => emit.mockRestore());
    let state = null;
    bot._client.on('kick_disconnect', () => {
      state = {
        events: emit.mock.calls.map(([name]) => name).filter((name) => /^(entity|chunk|error)/.test(name)),
        entities: Object.values(bot.entities).map(({ id, position, velocity, yaw, headYaw }) =>
          [id, position, velocity, yaw, headYaw].join(),
        ),
        chunks: bot.world.getColumns().map(({ column }) => column.toJson()),
      };
    });
    await eventsOf(bot._client, bytes);
    return state;
  }

  async function expectSameBot(version, bytes) {
    const plain = await botAfter(version, bytes, () => {});
    expect(plain.events).toContain('chunkColumnLoad');
    expect(plain.events).not.toContain('error');
    deepStrictEqual(await botAfter(version, bytes, accelerate), plain);
  }

  test('mineflayer ends with the same entities, blocks and light', () =>
    expectSameBot('1.21.11', playScript(minecraft, '1.21.11', { isOdd: false, isForBot: true }).bytes));

  test.skipIf(!hasCorpus)('a real recording gives the same events, and the same mineflayer', async () => {
    const records = Buffer.from(unzipSync(readCorpus('replays', 'proxy.mcpr'))['recording.tmcpr']);
    const frames = [];
    for (let at = 0; at < records.length; at += 8 + records.readInt32BE(at + 4)) {
      frames.push(frame([...records.subarray(at + 8, at + 8 + records.readInt32BE(at + 4))], at === 0 ? -1 : 256));
    }
    const kick = frame([0x1c, 8, 0, 0], 256);
    const bytes = Buffer.concat([...frames, kick]);
    const [plain, accelerated] = await bothWays(minecraft, '1.21.5', bytes);
    expect(plain.filter(([, name]) => name === 'packet').length).toBe(frames.length + 1);
    expectSameEvents(plain, accelerated);
    await expectSameBot('1.21.5', bytes);
  });
});

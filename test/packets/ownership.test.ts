// What a reader or a rewriter hands over is the caller's, and holds nothing of another connection.
import { spawnSync } from 'node:child_process';
import { PacketReader, PacketRewriter, readPackets } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { hex } from '../lpvec3/reference.js';
import { ROOT } from '../support/cli.js';
import { thrownBy } from '../support/errors.js';
import { event, packetsOf } from './movement.js';
import { frame, manyVelocities, stream, tableRows, velocityPacket } from './reference.js';

const protocol = 774;
const velocityOf = (entityId, vector = [1, 0, -1]) => frame(velocityPacket(protocol, { entityId, vector }).bytes);
const bytesOf = (...events) => stream(events.flatMap((e) => packetsOf(protocol, e))).bytes;
const transfer = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

/** The buffers behind all typed arrays in a value. */
const buffersIn = (value) =>
  ArrayBuffer.isView(value) ? [value.buffer] : Object(value) === value ? Object.values(value).flatMap(buffersIn) : [];

test.each([1, 3000])('batches of %i rows stay as they were, even when another is transferred', (rows) => {
  const reader = new PacketReader({ protocol, track: true });
  const batches = [1, 2, 3, 4].map((id) => reader.push(Buffer.concat(Array(rows).fill(velocityOf(id)))));
  for (const buffer of new Set(buffersIn(batches.pop()))) transfer({ buffer });
  reader.push(velocityOf(5));
  const idsOf = ({ entityId, moves }) => [entityId.length, ...new Set([...entityId, ...moves.entityId])];
  expect(batches.map(idsOf)).toEqual([1, 2, 3].map((id) => [rows, id]));
  expect(structuredClone(reader.push(velocityOf(6))).selected.id.length).toBe(0);
});

test('columns without rows can be transferred, and other batches can still be read and posted', () => {
  const turn = bytesOf(event('head', { id: 1 }));
  const batches = [turn, turn, new Uint8Array(0)].map((bytes) =>
    new PacketReader({ protocol, track: true }).push(bytes),
  );
  for (const buffer of new Set(buffersIn(batches.shift()))) transfer({ buffer });
  const seen = [...batches, ...structuredClone(batches)].map(({ entityId, spawns, hits, selected, moves }) =>
    [entityId, spawns.uuid, hits.knockback, selected.id, moves.entityId].flatMap((column) => [...column]),
  );
  expect(seen).toEqual([[1], [], [1], []]);
});

test('with reuse, a transfer leaves the next batch whole, with or without rows', () => {
  const reader = new PacketReader({ protocol, track: true, reuse: true });
  const seen = [0, 0, 1, 0, 128, 0].map((rows) => {
    const batch = reader.push(Buffer.concat(Array(rows).fill(velocityOf(1))));
    return structuredClone(batch, { transfer: [...new Set(buffersIn(batch))] }).moves.entityId.length;
  });
  expect(seen).toEqual([0, 0, 1, 0, 128, 0]);
});

test("with reuse, a batch lasts until the next push, and an error's batch for good", () => {
  const reader = new PacketReader({ protocol, track: true, reuse: true });
  const [first, second] = [1, 2].map((id) => reader.push(velocityOf(id)));
  expect(second.moves.position).toBe(first.moves.position);
  expect([...second.moves.entityId]).toEqual([2]);
  const { batch } = thrownBy(() => reader.push(Buffer.concat([velocityOf(3), Buffer.of(0)])));
  expect([...batch.entityId, ...batch.moves.entityId]).toEqual([3, 3]);
});

test.each([false, true])("no buffer holds a byte of another connection's, with reuse %s", async (reuse) => {
  const SECRET = 0x5ec2e7;
  const secret = (id) =>
    ['spawn', 'velocity', 'move', 'damage'].map((name) => event(name, { id, flags: id, ids: [id] }));
  const theirs = bytesOf(...Array(200).fill(secret(SECRET)).flat());
  const ours = bytesOf(...secret(7));
  const options = { protocol, reuse, select: { play: [1] } };
  const kept = [];
  const connections = [
    () => new PacketReader({ ...options, track: true }),
    () => new PacketReader(options),
    () =>
      new PacketRewriter({ ...options, onPacket: (packet) => void kept.push(packet) }, (rows) => void kept.push(rows)),
  ];
  for (const connect of connections) {
    connect().push(theirs);
    kept.length = 0;
    const connection = connect();
    kept.push(connection.push(ours), connect === connections[0] && connection.entities());
    const seen = [...kept];
    await null;
    connect().push(theirs);
    const all = Buffer.concat(buffersIn(seen).map((buffer) => Buffer.from(buffer)));
    const holds = (id) => all.includes(Buffer.from(Int32Array.of(id).buffer));
    expect([holds(7), holds(SECRET), all.includes(Buffer.from(theirs.subarray(2, 6)))]).toEqual([true, false, false]);
  }
});

test("a rewriter's rows and their columns stay its own after the callback", async () => {
  const kept = [];
  const [first, second] = [0, 1].map(() => new PacketRewriter({ protocol }, (rows) => void kept.push({ ...rows })));
  const outputs = [first.push(velocityOf(1)), second.push(velocityOf(2)), first.push(velocityOf(3))];
  await null;
  kept[0].vector.fill(9);
  expect(kept.map(({ entityId }) => [...entityId])).toEqual([[1], [2], [3]]);
  expect([...outputs, second.push(velocityOf(4))].map(hex)).toEqual([1, 2, 3, 4].map((id) => hex(velocityOf(id))));
  const giving = new PacketRewriter({ protocol }, ({ vector }) => void transfer(vector));
  expect(() => giving.push(velocityOf(1))).toThrow('must not transfer its rows');
});

test('transferring one result of a rewriter leaves the others whole', () => {
  const rewriter = new PacketRewriter({ protocol }, () => {});
  const outputs = [
    rewriter.push(velocityOf(1)),
    rewriter.push(velocityOf(2)),
    rewriter.insert(velocityOf(3).subarray(1)),
  ];
  transfer(outputs[1]);
  expect([...outputs, rewriter.push(velocityOf(4))].map((bytes) => (bytes.length ? hex(bytes) : ''))).toEqual(
    [1, 0, 3, 4].map((id) => (id ? hex(velocityOf(id)) : '')),
  );
});

test('what a callback sets holds, in a push with more rows than the kernel holds at once', () => {
  const ids = [];
  const rewriter = new PacketRewriter({ protocol }, ({ entityId }) => {
    if (ids.length === 0) rewriter.selfId = 42;
    ids.push(...entityId);
  });
  rewriter.push(Buffer.concat([stream(manyVelocities(protocol, 5000)).bytes, bytesOf(event('explosion'))]));
  expect([rewriter.selfId, ids.length, ids.at(-1)]).toEqual([42, 5001, 42]);
});

test('a reader that has ended still has its entities, and can go on', async () => {
  const reader = new PacketReader({ protocol, track: true });
  const spawns = Array.from({ length: 100 }, (_, id) => event('spawn', { id, position: [id, 0, 0] }));
  for await (const _ of readPackets([bytesOf(...spawns)], reader));
  new PacketReader({ protocol, track: true }).push(bytesOf(...spawns.map((e) => ({ ...e, position: [9, 9, 9] }))));
  expect(tableRows(reader.entities()).map(({ position }) => position[0])).toEqual(spawns.map(({ id }) => id));
  expect(reader.push(bytesOf(event('move', { id: 99 }))).moves.position[0]).toBe(100);
});

test('readers that end give their memory back, even if the event loop never turns', () => {
  const script = `
    import { PacketReader } from './bindings/packets/index.ts';
    const crowd = Uint8Array.from({ length: 5000 }, (_, at) => [4, 0x51, (at / 5) | 128, (at / 640) | 0, 9][at % 5]);
    const memories = new Set();
    WebAssembly.Memory = class extends WebAssembly.Memory { constructor(size) { memories.add(super(size)); } };
    let entities = 0;
    for (let i = 0; i < 600; i++) {
      const reader = new PacketReader({ protocol: 774, track: true });
      reader.push(crowd);
      reader.end();
      entities = reader.entities().count;
      await null;
    }
    console.log(entities, memories.size);`;
  const flags = ['--import', './scripts/loader/register.js', '--input-type=module', '-e', script];
  const { stdout, stderr } = spawnSync(process.execPath, flags, { cwd: ROOT, encoding: 'utf8' });
  expect(stdout, stderr).toBe('1000 1\n');
});

import { constants, inflateRawSync } from 'node:zlib';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { KinevoxError, readReplay } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { cut, noise, playPackets, protocols } from './arbitraries.js';
import { collectRows, manyVelocities, PIG, recording, rowsOf, spawnPacket, zipped } from './reference.js';

const small = recording([spawnPacket(774, PIG), { bytes: [] }, { bytes: [0] }, ...manyVelocities(774, 3)]);
const chunk = { bytes: [0x2c, ...noise(300_000, 256, 1)] };
const large = recording([...manyVelocities(774, 2500), chunk, spawnPacket(774, PIG), chunk, ...manyVelocities(774, 9)]);

async function readUntilFault(source, options) {
  const rows = [];
  try {
    for await (const batch of readReplay(source, options)) rows.push(...rowsOf(batch));
  } catch (error) {
    return { rows, error };
  }
  return { rows };
}

test('a recording gives its rows and their times', async () => {
  const packets = protocols.chain((protocol) => fc.tuple(fc.constant(protocol), playPackets(protocol, 'clientbound')));
  const check = async ([protocol, list]) => {
    const { bytes, rows } = recording(list);
    expect(await collectRows(readReplay(bytes, { protocol }))).toEqual(rows);
    expect(await collectRows(readReplay(zipped(bytes, { protocol })))).toEqual(rows);
  };
  await fc.assert(fc.asyncProperty(packets, check), { numRuns: 20 });
});

test('Blobs, records longer than a chunk, and a zip of the folder are read', async () => {
  expect(await collectRows(readReplay(new Blob([large.bytes]), { protocol: '1.21.11' }))).toEqual(large.rows);
  expect(await collectRows(readReplay(new Blob([zipped(large.bytes, { protocol: 774 }, 'match/')])))).toEqual(
    large.rows,
  );
});

test('a ZIP64 file with sizes after the data is read, and the option overrides its protocol', async () => {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { zip64: true, dataDescriptor: true, useWebWorkers: false });
  await writer.add('recording.tmcpr', new Uint8ArrayReader(small.bytes));
  await writer.add('metaData.json', new Uint8ArrayReader(new TextEncoder().encode('{"protocol":9999}')));
  expect(await collectRows(readReplay(Buffer.from(await writer.close()), { protocol: 774 }))).toEqual(small.rows);
});

test('a recording can start in another state', async () => {
  const rows = await collectRows(readReplay(small.bytes.subarray(small.ends[3]), { protocol: 774, state: 'play' }));
  expect(rows.map(({ timeMs }) => timeMs)).toEqual(small.rows.map(({ timeMs }) => timeMs));
});

test('a recording cut anywhere yields what precedes the cut, then says where it is', async () => {
  for (let length = 0; length <= small.bytes.length; length++) {
    const bytes = small.bytes.subarray(0, length);
    const { rows, error } = await readUntilFault(length % 9 ? bytes : zipped(bytes, {}), { protocol: 774 });
    expect(rows).toEqual(small.rows.filter(({ frameEnd }) => frameEnd <= length));
    const offset = small.ends.findLast((end) => end <= length);
    if (offset === length) expect(error).toBeUndefined();
    else
      expect(error).toMatchObject({ code: 'truncated', offset, message: expect.stringContaining(`at byte ${length}`) });
  }
});

test.each([
  ['sizes after the data, as Java streams it', { dataDescriptor: true }],
  ['sizes first', { dataDescriptor: false }],
  ['no compression', { dataDescriptor: false, level: 0 }],
])('a zip with %s gives every row before a cut, then an error', async (_, zipOptions) => {
  const { bytes, rows } = recording(manyVelocities(774, 100));
  const writer = new ZipWriter(new Uint8ArrayWriter(), { ...zipOptions, useWebWorkers: false });
  await writer.add('metaData.json', new Uint8ArrayReader(Buffer.from('{"protocol":774}')));
  await writer.add('recording.tmcpr', new Uint8ArrayReader(bytes));
  const zip = Buffer.from(await writer.close());
  const name = zip.indexOf('recording.tmcpr');
  const start = name + 'recording.tmcpr'.length + zip.readUInt16LE(name - 2);
  const directory = zip.indexOf('PK\x01\x02');
  for (const length of [
    start + 1,
    start + 300,
    start + 701,
    directory - 30,
    directory - 9,
    directory,
    zip.length - 1,
  ]) {
    const packed = zip.subarray(start, length);
    const left = zipOptions.level === 0 ? packed : inflateRawSync(packed, { finishFlush: constants.Z_SYNC_FLUSH });
    const read = await readUntilFault(zip.subarray(0, length));
    expect(read.rows).toEqual(rows.filter(({ frameEnd }) => frameEnd <= left.length));
    expect(read.error).toMatchObject({
      code: 'invalid-zip',
      message: expect.stringContaining(`cut off at byte ${length}`),
    });
  }
});

test('a cut zip takes its protocol from after the recording, or asks for one', async () => {
  const zip = Buffer.from(zipped(small.bytes, { protocol: 774 }));
  expect((await readUntilFault(zip.subarray(0, -1))).rows).toEqual(small.rows);
  const withoutMetadata = zip.subarray(0, zip.indexOf('metaData.json'));
  expect((await readUntilFault(withoutMetadata)).error.message).toContain('give a protocol');
  expect((await readUntilFault(withoutMetadata, { protocol: 774 })).rows).toEqual(small.rows);
});

test('a bare recording can come as chunks, with its metadata, and tells how far it is', async () => {
  const seen = [];
  const options = { metadata: Buffer.from('{"protocol":774}'), onProgress: (info) => seen.push(info) };
  expect(await collectRows(readReplay(ReadableStream.from(cut(small.bytes, [100])), options))).toEqual(small.rows);
  expect(seen).toMatchObject(
    [0, 100, small.bytes.length].map((bytesRead) => ({ bytesRead, protocol: 774, fileProtocol: 774 })),
  );
});

test('a record of impossible length is refused at once, with the rows before it', async () => {
  for (const length of ['80000000', 'ffffffff', `00800001${'63'.repeat(1024)}`]) {
    const bytes = Buffer.concat([small.bytes, Buffer.from(`00000000${length}`, 'hex')]);
    const { rows, error } = await readUntilFault(zipped(bytes, { protocol: 774 }));
    expect(error).toMatchObject({ code: 'packet-too-long', offset: small.bytes.length });
    expect([...rows, ...rowsOf(error.batch)]).toEqual(small.rows);
  }
});

test('leaving early stops reading the file', async () => {
  const filler = Array(40).fill({ bytes: Buffer.from(chunk.bytes) });
  const zip = zipSync({ 'recording.tmcpr': recording([...manyVelocities(774, 1), ...filler]).bytes }, { level: 0 });
  const blob = new Blob([zip]);
  let bytesRead = 0;
  blob.slice = (start, end) => {
    bytesRead += end - start;
    return new Blob([zip.subarray(start, end)]);
  };
  for await (const batch of readReplay(blob, { protocol: 774 })) if (batch.count === 1) break;
  expect(bytesRead).toBeLessThan(zip.length / 4);
});

const stored = zipSync(
  { 'recording.tmcpr': small.bytes, 'metaData.json': Buffer.from('{"protocol":774}') },
  { level: 0 },
);
const damaged = (at) => stored.map((byte, i) => (i === at ? byte ^ 1 : byte));

test.each([
  ['a bare recording without a protocol', 'protocol-missing', small.bytes],
  ['metadata without a protocol', 'protocol-missing', zipped(small.bytes, null)],
  ['no metadata', 'protocol-missing', zipSync({ 'recording.tmcpr': small.bytes })],
  ['an unknown protocol', 'unknown-protocol', zipped(small.bytes, { protocol: 47 })],
  ['a table in the metadata', 'unknown-protocol', zipped(small.bytes, { protocol: {} })],
  ['broken metadata', 'invalid-replay', zipSync({ 'recording.tmcpr': small.bytes, 'metaData.json': small.bytes })],
  ['a zip as chunks', 'protocol-missing', ReadableStream.from([stored])],
  ['a zip in a zip', 'invalid-replay', zipped(stored, { protocol: 774 })],
  ['another zip', 'invalid-replay', zipSync({})],
  ['a cut zip', 'invalid-zip', stored.subarray(0, 100)],
  ['a wrong checksum', 'invalid-zip', damaged(60)],
  ['a damaged entry header', 'invalid-zip', damaged(29).fill(255, 28, 30)],
])('%s gives %s', async (_, code, source) => {
  const { error } = await readUntilFault(source);
  expect(error).toBeInstanceOf(KinevoxError);
  expect(error.code).toBe(code);
});

test('wrong arguments throw at the call', () => {
  expect(() => readReplay('match.mcpr')).toThrow('source must be a Uint8Array or a Blob');
  expect(() => readReplay(small.bytes, { protocol: 1 })).toThrow(RangeError);
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { frame, PIG, spawnPacket, stream, velocityPacket } from './reference.js';

test('the example relay passes both directions on, logs velocities, and outlives a bad frame', async () => {
  const play = [spawnPacket(774, PIG), velocityPacket(774, { entityId: 7, vector: [0, 3, 0] })];
  const framed = stream([{ bytes: [2, 9] }, { bytes: [3] }, ...play], 256).bytes;
  const reply = Buffer.concat([frame([3, 0x80, 2]), framed, Buffer.of(0, 1, 2)]);
  const server = createServer((socket) => socket.once('data', (hello) => socket.end(Buffer.concat([reply, hello]))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const flags = ['--listen', '0', '--host', '127.0.0.1', '--port', server.address().port];
  const relay = spawn(process.execPath, ['examples/relay/relay.js', ...flags], { cwd: ROOT });
  onTestFinished(() => {
    relay.kill();
    server.close();
  });
  const lines = createInterface(relay.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;

  const client = connect(Number((await nextLine()).split(':')[1]), '127.0.0.1');
  client.write('hello');
  expect(await buffer(client)).toEqual(Buffer.concat([reply, Buffer.from('hello')]));
  expect([await nextLine(), await nextLine()]).toEqual(['spawn 300 1 0 -1', 'velocity 7 0 3 0']);
  expect(String(await once(relay.stderr, 'data'))).toContain('has a length of 0');
});

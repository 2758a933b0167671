import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { event, packetsOf } from './movement.js';
import { frame, stream } from './reference.js';

test("the example relay scales the player's knockback, passes all else on, and outlives a bad frame", async () => {
  const replyWith = (scale) => {
    const events = [
      event('login', { id: 7 }),
      event('velocity', { id: 8, vector: [0, 2, 0] }),
      event('velocity', { id: 7, vector: [0, 2 * scale, 0] }),
      event('explosion', { vector: [scale, 0, -scale] }),
    ];
    const framed = stream([{ bytes: [2, 9] }, { bytes: [3] }, ...events.flatMap((e) => packetsOf(774, e))], 256).bytes;
    return Buffer.concat([frame([3, 0x80, 2]), framed]);
  };
  const reply = Buffer.concat([replyWith(1), Buffer.of(0, 1, 2)]);
  const server = createServer((socket) => socket.once('data', () => socket.end(reply)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const flags = ['--scale', '0.5', '--listen', '0', '--host', '127.0.0.1', '--port', server.address().port];
  const relay = spawn(process.execPath, ['examples/relay/relay.js', ...flags], { cwd: ROOT });
  onTestFinished(() => {
    relay.kill();
    server.close();
  });
  const [line] = await once(createInterface(relay.stdout), 'line');
  for (let player = 0; player < 2; player++) {
    const client = connect(Number(line.split(':')[1]), '127.0.0.1');
    client.write('hello');
    expect(await buffer(client)).toEqual(replyWith(0.5));
  }
  expect(String(await once(relay.stderr, 'data'))).toContain('has a length of 0');
});

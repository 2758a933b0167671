// Runs the programs of docs/minecraft-protocol.md and the example as a user would: in a folder of their own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { pages } from '../docs/pages.js';
import { ROOT, scratchFolder } from '../support/cli.js';
import { CLIENT_OPTIONS, chat, HOST, listen, loginOf, next, SELF_ID } from './proxy.js';
import { dataOf, LIBRARIES } from './scripts.js';

const { minecraft } = LIBRARIES.at(-1);
const version = '1.21.11';
const programs = pages
  .flatMap(({ blocks }) => blocks)
  .filter(({ code }) => /from '(minecraft-protocol|mineflayer)'/.test(code));

/** Ahead of a program, this leaves it no way to decrypt but in bulk. */
const WITHOUT_DECIPHER = `import { Decipheriv } from 'node:crypto';
Decipheriv.prototype.update = Decipheriv.prototype._transform = () => process.exit(1);
`;

function run(code, args = []) {
  const cwd = scratchFolder({ 'program.mjs': code });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/kinevox'), 'junction');
  for (const name of ['minecraft-protocol', 'mineflayer']) {
    symlinkSync(join(ROOT, 'bench/node_modules', name), join(cwd, 'node_modules', name), 'junction');
  }
  const child = spawn(process.execPath, ['program.mjs', ...args], { cwd });
  onTestFinished(() => void child.kill());
  const linesOf = (stream) => {
    const lines = createInterface(stream)[Symbol.asyncIterator]();
    return async () => (await lines.next()).value;
  };
  return { nextLine: linesOf(child.stdout), nextError: linesOf(child.stderr) };
}

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function play(server, port) {
  const client = minecraft.createClient({ ...CLIENT_OPTIONS, version, port });
  onTestFinished(() => void client.socket.destroy());
  const [atServer] = await once(server, 'playerJoin');
  atServer.write('login', loginOf(version));
  await once(client, 'login');
  const ask = async (command) => {
    client.write('chat_command', { command });
    return (await next(client, 'system_chat')).content.value;
  };
  return { client, atServer, ask };
}

test('the docs have no program for the peers but the two that run here', () => {
  expect(programs.map(({ code }) => code.match(/import \{ (.+) \}/)[1])).toEqual(['accelerate', 'accelerate, relay']);
});

test("the manual's bot prints the chat", async () => {
  const server = await listen(minecraft, version, {
    isEncrypted: true,
    registryCodec: dataOf(version).loginPacket.dimensionCodec,
  });
  const { nextLine } = run(WITHOUT_DECIPHER + programs[0].code.replace('25565', server.port));
  const [atServer] = await once(server, 'playerJoin');
  atServer.write('login', loginOf(version));
  atServer.write('system_chat', chat('Welcome'));
  expect(await nextLine()).toBe('Welcome');
});

test("the manual's proxy decrypts in bulk, answers its command, and forwards another", async () => {
  const [server, port] = [await listen(minecraft, version, { isEncrypted: true }), await freePort()];
  const code = programs[1].code.replace(/2556[56]/g, (match) => (match === '25565' ? server.port : port));
  await run(WITHOUT_DECIPHER + code).nextLine();
  const { client, atServer, ask } = await play(server, port);
  const forwarded = next(atServer, 'chat_command');
  expect(await ask('hello')).toBe('Hello, tester');
  client.write('chat_command', { command: 'seed' });
  expect(await forwarded).toEqual({ command: 'seed' });
});

test("the example scales the player's knockback by its command, and outlives a bad frame", async () => {
  const server = await listen(minecraft, version);
  const flags = ['--scale', '0.5', '--listen', '0', '--host', HOST, '--port', server.port];
  const { nextLine, nextError } = run(readFileSync(join(ROOT, 'examples/relay/relay.js')), flags);
  const port = Number((await nextLine()).split(':')[1]);
  for (let round = 0; round < 2; round++) {
    const { client, atServer, ask } = await play(server, port);
    const knock = async (entityId) => {
      atServer.write('entity_velocity', { entityId, velocity: { x: 0, y: 2, z: 0 } });
      return (await next(client, 'entity_velocity')).velocity.y;
    };
    expect([await knock(SELF_ID), await knock(5)]).toEqual([1, 2]);
    expect([await ask('knockback 1.5'), await knock(SELF_ID)]).toEqual(['Knockback is scaled by 1.5', 3]);
    expect([await ask('knockback much'), await ask('knockback')]).toEqual([
      'Give a number from 0 to 10',
      'Knockback is scaled by 1.5',
    ]);
    atServer.socket.write(Buffer.of(0));
    await next(client, 'end');
    expect(await nextError()).toMatch(/^tester: .* has a length of 0/);
  }
});

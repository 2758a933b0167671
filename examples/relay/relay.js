// A relay between a Minecraft client and an offline-mode server, which logs every velocity that the server sends.
//
//   node examples/relay/relay.js --protocol 1.21.11 --listen 25566 --host 127.0.0.1 --port 25565
import { connect, createServer } from 'node:net';
import { parseArgs } from 'node:util';
import { getProtocol, PacketError, PacketKind, PacketReader } from 'kinevox/packets';

const { values: flags } = parseArgs({
  options: {
    protocol: { type: 'string', default: '1.21.11' },
    listen: { type: 'string', default: '25566' },
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '25565' },
  },
});

// Looked up now, so that an unknown protocol does not wait for the first player.
const protocol = getProtocol(flags.protocol);

/** @param {import('kinevox/packets').EntityBatch} batch */
function log({ count, kind, entityId, vector }) {
  for (let row = 0; row < count; row++) {
    const what = kind[row] === PacketKind.spawn ? 'spawn' : 'velocity';
    console.log(`${what} ${entityId[row]} ${vector.subarray(3 * row, 3 * row + 3).join(' ')}`);
  }
}

/** @param {import('node:net').Socket} client */
function relay(client) {
  const server = connect(Number(flags.port), flags.host);
  const reader = new PacketReader({ protocol, state: 'login' });

  /** @param {Uint8Array} bytes */
  function watch(bytes) {
    try {
      log(reader.push(bytes));
    } catch (error) {
      if (!(error instanceof PacketError)) throw error;
      // The player stays connected; only the log ends.
      server.off('data', watch);
      log(error.batch);
      console.error(error.message);
    }
  }

  client.pipe(server).pipe(client);
  server.on('data', watch);
  for (const socket of [client, server]) {
    socket.setNoDelay().on('error', (error) => {
      console.error(error.message);
      client.destroy();
      server.destroy();
    });
  }
}

const listener = createServer(relay).listen(Number(flags.listen), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  console.log(`Listening on 127.0.0.1:${port}`);
});

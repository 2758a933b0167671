// A relay between a Minecraft client and an offline-mode server, which scales the knockback that the player takes.
//
//   node examples/relay/relay.js --scale 0.5 --protocol 1.21.11 --listen 25566 --host 127.0.0.1 --port 25565
import { connect, createServer } from 'node:net';
import { parseArgs } from 'node:util';
import { getProtocol, MoveCause, PacketError, PacketRewriter } from 'kinevox/packets';

const { values: flags } = parseArgs({
  options: {
    scale: { type: 'string', default: '0.5' },
    protocol: { type: 'string', default: '1.21.11' },
    listen: { type: 'string', default: '25566' },
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '25565' },
  },
});

// Looked up now, so that an unknown protocol does not wait for the first player.
const protocol = getProtocol(flags.protocol);
const scale = Number(flags.scale);
if (!Number.isFinite(scale)) throw new RangeError(`--scale must be a number, got ${flags.scale}`);

/** @param {import('node:net').Socket} client */
function relay(client) {
  const server = connect(Number(flags.port), flags.host);
  const rewriter = new PacketRewriter({ protocol, state: 'login' }, ({ count, entityId, cause, vector }) => {
    for (let row = 0; row < count; row++) {
      const isKnockback = cause[row] === MoveCause.velocity || cause[row] === MoveCause.explosion;
      if (!isKnockback || entityId[row] !== rewriter.selfId) continue;
      for (let axis = 0; axis < 3; axis++) vector[3 * row + axis] *= scale;
    }
  });

  client.pipe(server);
  client.on('drain', () => server.resume()).on('close', () => server.destroy());
  server.on('end', () => client.end());
  server.on('data', (bytes) => {
    try {
      if (!client.write(rewriter.push(bytes))) server.pause();
    } catch (error) {
      if (!(error instanceof PacketError)) throw error;
      // The client would refuse that frame too. It gets what came before.
      console.error(error.message);
      client.end(error.bytes ?? '');
      server.destroy();
    }
  });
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

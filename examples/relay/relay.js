// A proxy in front of an offline-mode server, which scales the knockback that each player takes. In the game,
// `/knockback 0.5` sets the scale, and `/knockback` shows it.
//
//   npm install kinevox minecraft-protocol
//   node relay.js --scale 0.5 --version 1.21.11 --listen 25566 --host 127.0.0.1 --port 25565
import { parseArgs } from 'node:util';
import { accelerate, relay } from 'kinevox/minecraft-protocol';
import { getProtocol, MoveCause } from 'kinevox/packets';
import minecraft from 'minecraft-protocol';

const MAX_SCALE = 10;

const { values: flags } = parseArgs({
  options: {
    scale: { type: 'string', default: '0.5' },
    version: { type: 'string', default: '1.21.11' },
    listen: { type: 'string', default: '25566' },
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '25565' },
  },
});
const { version, host } = flags;

/** @param {string} text */
function parseScale(text) {
  const scale = Number(text);
  return text.trim() !== '' && scale >= 0 && scale <= MAX_SCALE ? scale : undefined;
}

// Checked now, so that a mistake does not wait for the first player.
getProtocol(version);
const firstScale = parseScale(flags.scale) ?? Number.NaN;
if (Number.isNaN(firstScale)) throw new RangeError(`--scale must be from 0 to ${MAX_SCALE}, got ${flags.scale}`);

/** @param {import('minecraft-protocol').Client} player */
function connect(player) {
  const { username } = player;
  const server = minecraft.createClient({ host, port: Number(flags.port), version, username, auth: 'offline' });
  let scale = firstScale;

  /** @param {string} value */
  const tell = (value) => link.sendToPlayer('system_chat', { content: { type: 'string', value }, isActionBar: false });

  const link = relay(player, server, {
    velocities({ count, entityId, cause, vector }) {
      const { selfId } = link;
      for (let row = 0; row < count; row++) {
        const isKnockback = cause[row] === MoveCause.velocity || cause[row] === MoveCause.explosion;
        if (!isKnockback || entityId[row] !== selfId) continue;
        for (let axis = 0; axis < 3; axis++) vector[3 * row + axis] *= scale;
      }
    },
    toServer: {
      chat_command({ command }) {
        const [name, argument] = String(command).split(' ');
        if (name !== 'knockback') return undefined;
        const wanted = argument === undefined ? scale : parseScale(argument);
        scale = wanted ?? scale;
        tell(wanted === undefined ? `Give a number from 0 to ${MAX_SCALE}` : `Knockback is scaled by ${scale}`);
        return null;
      },
    },
    onClose(error) {
      if (error === undefined) return;
      // A name is a stranger's text, which must not steer the terminal.
      console.error(`${encodeURIComponent(username)}: ${error.message}`);
      player.end('The proxy lost the connection to the server');
    },
  });
}

const proxy = minecraft.createServer({ host: '127.0.0.1', port: Number(flags.listen), version, 'online-mode': false });
proxy.on('connection', accelerate);
proxy.on('playerJoin', connect).on('listening', () => {
  // The port is read back, since 0 asks for any free one.
  console.log(`Listening on 127.0.0.1:${Reflect.get(proxy, 'socketServer').address().port}`);
});

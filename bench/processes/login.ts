// Changes to the login of minecraft-protocol's server, which the interop tests use too.
import { constants, generateKeyPairSync, privateDecrypt } from 'node:crypto';
import { once } from 'node:events';
import type { PeerClient } from './peers.js';

const SECRET_BYTES = 16;

/** The peer encrypts only where it also asks the session server. This puts an offline exchange before its login. */
export function encryptOffline(player: PeerClient, onSecret?: (secret: Buffer) => void): void {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const [logIn] = player.listeners('login_start');
  player.removeAllListeners('login_start');
  player.once('login_start', async (start) => {
    // With this id, the client does not remark on the missing account.
    const request = { serverId: '-', verifyToken: Buffer.of(1, 2, 3, 4), shouldAuthenticate: false };
    player.write('encryption_begin', { ...request, publicKey: publicKey.export({ type: 'spki', format: 'der' }) });
    const [{ sharedSecret }] = await once(player, 'encryption_begin');
    // Node no longer removes PKCS #1 v1.5 padding, which comes first.
    const padded = privateDecrypt({ key: privateKey, padding: constants.RSA_NO_PADDING }, sharedSecret);
    const secret = padded.subarray(-SECRET_BYTES);
    onSecret?.(secret);
    player.setEncryption(secret);
    logIn(start);
  });
}

/** The peer's server always announces a threshold of 256. This makes it announce and use another, or with -1 none. */
export function useThreshold(player: PeerClient, threshold: number): void {
  const { write, setCompressionThreshold } = player;
  player.write = (name, params) => {
    if (name !== 'compress') write.call(player, name, params);
    else if (threshold >= 0) write.call(player, name, { threshold });
  };
  player.setCompressionThreshold = () => threshold >= 0 && setCompressionThreshold.call(player, threshold);
}

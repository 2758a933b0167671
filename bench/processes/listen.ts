import { once } from 'node:events';
import { encryptOffline } from './login.js';
import { HOST, minecraft, type PeerServer } from './peers.js';

/** A server on a free port that compresses and encrypts. Keep-alives are off, since a stream does not pause for them. */
export async function listen(version: string): Promise<PeerServer> {
  const options = { 'online-mode': false, keepAlive: false, validateChannelProtocol: false, errorHandler() {} };
  const server = minecraft.createServer({ ...options, host: HOST, port: 0, version });
  await once(server.on('connection', encryptOffline), 'listening');
  return server;
}

export * from '../core/index.js';
export { accelerate } from './accelerating/accelerate.js';
export { relay } from './relaying/relay.js';
export type { Hook, Hooks, PacketParams, ProtocolClient, Relay, RelayOptions } from './types.js';

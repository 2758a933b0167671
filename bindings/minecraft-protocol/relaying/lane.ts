import { deflateSync } from 'node:zlib';
import { sizeError } from '../../core/errors.js';
import { readVarInt } from '../../core/varint.js';
import { type Edits, PacketError, PacketRewriter } from '../../packets/index.js';
import { framePacket, inflate } from '../frames.js';
import { Position } from './position.js';
import { expectNoPromise, type Route, type State } from './route.js';
import type { Connection, Takeover } from './takeover.js';
import { Wire } from './wire.js';

/** Packets that cannot leave yet may take this much memory. Each counts for its bytes and for the objects around them. */
const MAX_WAITING_BYTES = 32 * 2 ** 20;
const PACKET_OVERHEAD_BYTES = 256;

export interface LaneStart {
  protocol: number;
  source: Takeover;
  target: Connection;
  /** Whether the server's `login` packet is known to be still to come. */
  awaitsLogin: boolean;
  /** Whether the source is known to be outside a bundle before its unread frames. */
  knowsBundles: boolean;
}

/** One direction of a relay: a rewriter on a wire, which calls the user's callbacks and takes in the sent packets. */
export class Lane {
  readonly #route: Route;
  readonly #velocities: ((rows: Edits) => void) | undefined;
  readonly #fail: (error: unknown) => void;
  readonly #position: Position;
  #link: { wire: Wire; rewriter: PacketRewriter } | undefined;
  #isInPush = false;
  #isInHook = false;

  /** The source's packets from before the start. */
  #early: Buffer[] = [];
  /** Sent play packets that wait for their place in the stream. */
  #waiting: Uint8Array[] = [];
  #waitingBytes = 0;
  /** No callback is called any more, and what one would have seen is dropped. */
  #isClosing = false;
  #isStopped = false;
  #onFinish: (() => void) | undefined;

  /** `fail` gets whatever goes wrong, so that nothing is thrown at a socket. */
  constructor(route: Route, velocities: ((rows: Edits) => void) | undefined, fail: (error: unknown) => void) {
    this.#route = route;
    this.#velocities = velocities;
    this.#fail = fail;
    this.#position = new Position(route);
  }

  get selfId(): number | undefined {
    return this.#link?.rewriter.selfId;
  }

  /** Keeps a packet that the source's own client has read, to be forwarded at the start. */
  keepEarly(packet: Buffer): void {
    if (this.#admit(packet)) this.#early.push(Buffer.from(packet));
  }

  start({ protocol, source: { connection: source, unread }, target, awaitsLogin, knowsBundles }: LaneStart): void {
    const route = this.#route;
    const position = this.#position;
    position.awaitsLogin = awaitsLogin;
    if (!knowsBundles) position.ignoreBundles();
    const idsOf = (state: State) => [...new Set([...route.hookedIds(state), ...position.watchedIds(state)])];
    const rewriter = new PacketRewriter(
      {
        protocol,
        direction: route.direction === 'toPlayer' ? 'clientbound' : 'serverbound',
        compressionThreshold: source.threshold,
        select: { play: idsOf('play'), configuration: idsOf('configuration') },
        onPacket: (packet) => this.#onPacket(packet),
        inflate: (zlib, size) => inflate(zlib, size),
        deflate: (packet) => deflateSync(packet),
      },
      this.#velocities && ((rows) => this.#onRows(rows)),
    );
    this.#link = { wire: new Wire(source, target), rewriter };
    this.#link.wire.start((bytes) => this.#push(bytes));
    const early = this.#early.splice(0).map((packet) => framePacket(packet, source.threshold));
    this.#release();
    this.#push(Buffer.concat([...early, ...unread]));
  }

  /** @throws RangeError or TypeError if the name or the fields are wrong. */
  send(name: string, params: unknown): void {
    // A client's `end` writes the play state's kick, since it does not know of a reconfiguration.
    const isKick = name === 'kick_disconnect' && this.#position.state === 'configuration';
    const { state, packet } = this.#route.encode(this.#position.state, isKick ? 'disconnect' : name, params);
    this.sendBytes(packet, state);
  }

  sendBytes(packet: Uint8Array, state = this.#position.state): void {
    if (readVarInt(packet, 0)?.value === this.#route.endIds[state]) {
      throw new RangeError('A packet that ends a state cannot be sent, or the two sides would be in different states');
    }
    if (this.#isStopped || !this.#admit(packet)) return;
    if (state === 'configuration') this.#insert(packet);
    else {
      this.#waiting.push(packet);
      this.#release();
    }
  }

  /** The error, if the source has ended inside a frame. */
  endOfInput(): PacketError | undefined {
    try {
      if (!this.#isStopped) this.#link?.rewriter.end();
    } catch (error) {
      if (error instanceof PacketError && error.code === 'truncated') return error;
    }
    return undefined;
  }

  /** Forwards until the packets that were sent have left, and then calls `done`. */
  finish(done: () => void): void {
    this.#onFinish = done;
    this.#isClosing = true;
    this.#position.awaitsLogin = false;
    this.#release();
    this.#checkFinished();
  }

  stop(): void {
    this.#isStopped = true;
    this.#waiting = [];
    this.#link?.wire.stop();
  }

  #checkFinished(): void {
    if (this.#onFinish === undefined || this.#isInPush) return;
    const isWaiting = this.#waiting.length > 0 || (this.#link?.rewriter.queuedBytes ?? 0) > 0;
    if (isWaiting && !this.#isStopped && this.#link?.wire.isOpen) return;
    const done = this.#onFinish;
    this.#onFinish = undefined;
    this.stop();
    done();
  }

  /** Forwarded packets are held back by pausing their socket. Others have no such brake, so they have a limit. */
  #admit(packet: Uint8Array): boolean {
    const link = this.#link;
    const isBlocked = link === undefined || link.wire.isBlocked || link.rewriter.queuedBytes > 0;
    if (!isBlocked && this.#waiting.length === 0) this.#waitingBytes = 0;
    this.#waitingBytes += packet.length + PACKET_OVERHEAD_BYTES;
    if (this.#waitingBytes <= MAX_WAITING_BYTES) return true;
    const receiver = this.#route.direction === 'toPlayer' ? 'player' : 'server';
    this.#abort(sizeError('too-large', `Over ${MAX_WAITING_BYTES} bytes of packets wait for the ${receiver}`));
    return false;
  }

  #release(): void {
    if (this.#waiting.length === 0 || this.#link === undefined || (this.#isInPush && !this.#isInHook)) return;
    if (!this.#position.takesPlayPackets) return;
    for (const packet of this.#waiting.splice(0)) this.#insert(packet);
  }

  #insert(packet: Uint8Array): void {
    try {
      if (this.#link !== undefined && !this.#isStopped) this.#link.wire.forward(this.#link.rewriter.insert(packet));
    } catch (error) {
      this.#abort(error);
    }
  }

  #onPacket(packet: Uint8Array): Uint8Array | null | undefined {
    const { state } = this.#position;
    const id = readVarInt(packet, 0)?.value ?? -1;
    // What the hook sends leaves after this packet, so it is the place after it that counts.
    const isStructure = this.#position.pass(id);
    this.#isInHook = true;
    try {
      this.#release();
      if (!this.#isClosing) return this.#route.applyHook(state, id, packet);
    } catch (error) {
      this.#failGently(error);
    } finally {
      this.#isInHook = false;
    }
    return isStructure ? undefined : null;
  }

  #onRows(rows: Edits): void {
    try {
      if (this.#isClosing) rows.drop.fill(1);
      else expectNoPromise('velocities', this.#velocities?.(rows));
    } catch (error) {
      rows.drop.fill(1);
      this.#failGently(error);
    }
  }

  /** After the error of a callback the stream is still whole, so it can carry a last packet. */
  #failGently(error: unknown): void {
    this.#isClosing = true;
    this.#fail(error);
  }

  #push(bytes: Uint8Array): void {
    if (this.#link === undefined || this.#isStopped) return;
    let fault: { error: unknown } | undefined;
    let output: Uint8Array | undefined;
    this.#isInPush = true;
    try {
      output = this.#link.rewriter.push(bytes);
    } catch (error) {
      fault = { error };
      if (error instanceof PacketError) output = error.bytes;
    }
    this.#isInPush = false;
    try {
      if (output !== undefined) this.#link.wire.forward(output);
    } catch (error) {
      fault = { error };
    }
    if (fault === undefined) this.#release();
    else this.#abort(fault.error);
    this.#checkFinished();
  }

  #abort(error: unknown): void {
    this.stop();
    this.#fail(error);
  }
}

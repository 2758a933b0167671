// Runs the adapters' parts over a stream in pieces, without minecraft-protocol.
import { NEXT_TOO_LONG, NEXT_UNSEEN } from '../../assembly/minecraft-protocol/layout.js';
import { splitPiece } from '../../bindings/minecraft-protocol/accelerating/split.js';
import { Carry } from '../../bindings/minecraft-protocol/carry.js';
import { Reframer } from '../../bindings/minecraft-protocol/relaying/reframer.js';
import { SHAPES } from './reference.js';

export function splitAll(pieces, isCompressed) {
  const carry = new Carry();
  const frames = [];
  for (const piece of pieces) {
    const bytes = carry.join(Buffer.from(piece));
    if (bytes === undefined) continue;
    let found = { end: 0, next: NEXT_UNSEEN };
    while (found.end < bytes.length && found.next === NEXT_UNSEEN) {
      found = splitPiece(bytes, found.end, isCompressed, SHAPES);
      frames.push(...found.frames);
    }
    if (found.next === NEXT_TOO_LONG) return { frames, isTooLong: true };
    carry.keep(bytes, found.end, found.next);
  }
  return { frames, isTooLong: false };
}

export function reframeAll(pieces, from, to) {
  const reframer = new Reframer(from, to);
  const output = [];
  try {
    for (const piece of pieces) reframer.push(piece, output);
    return { bytes: Buffer.concat(output) };
  } catch (error) {
    return { bytes: Buffer.concat(output), error };
  }
}

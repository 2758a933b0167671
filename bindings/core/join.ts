export function lengthOf(pieces: readonly ArrayLike<number>[]): number {
  return pieces.reduce((length, piece) => length + piece.length, 0);
}

function fill<Whole extends Uint8Array | Uint32Array>(whole: Whole, pieces: readonly ArrayLike<number>[]): Whole {
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  return fill(new Uint8Array(lengthOf(pieces)), pieces);
}

export function joinWords(pieces: readonly Uint32Array[]): Uint32Array<ArrayBuffer> {
  return fill(new Uint32Array(lengthOf(pieces)), pieces);
}

// Multiplies nodes' rotations by a job's turns. A rotation that no clip changes is not sampled anew for the next four
// characters, so every turn is undone afterwards.
import { QUAD_BYTES, storeQuad } from '../core/vectors';
import { JOB_END, JOB_TURNS, MAX_TURNS, QUATERNION_BYTES, TURN_BYTES, TURN_ROTATIONS, TURN_TARGET } from './layout';
import { multiplyQuads, normalise } from './quaternions';

const TURN = memory.data(QUAD_BYTES, 16);
const BEFORE = memory.data(MAX_TURNS * QUAD_BYTES, 16);

// @inline
function copyQuad(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

// @inline
function turnOf(turn: usize, character: u32): v128 {
  return normalise(v128.load(load<usize>(turn, TURN_ROTATIONS) + character * QUATERNION_BYTES));
}

export function applyTurns(rig: usize, job: usize, first: u32, last: u32): void {
  const turns = job + load<u32>(job, JOB_TURNS);
  for (let turn = turns; turn < job + load<u32>(job, JOB_END); turn += TURN_BYTES) {
    const target = load<u32>(turn, TURN_TARGET);
    if (target === 0) continue;
    const b = turnOf(turn, min(first + 1, last));
    const c = turnOf(turn, min(first + 2, last));
    const d = turnOf(turn, min(first + 3, last));
    storeQuad(TURN, turnOf(turn, first), b, c, d);
    copyQuad(BEFORE + ((turn - turns) / TURN_BYTES) * QUAD_BYTES, rig + target);
    multiplyQuads(rig + target, rig + target, TURN);
  }
}

/** The last comes first, since a node may have several. */
export function undoTurns(rig: usize, job: usize): void {
  const turns = job + load<u32>(job, JOB_TURNS);
  for (let turn = job + load<u32>(job, JOB_END) - TURN_BYTES; turn >= turns; turn -= TURN_BYTES) {
    const target = load<u32>(turn, TURN_TARGET);
    if (target !== 0) copyQuad(rig + target, BEFORE + ((turn - turns) / TURN_BYTES) * QUAD_BYTES);
  }
}

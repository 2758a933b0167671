// How fast entities really go, from the moves that they make. A walking entity gets no velocity packet.
import { MoveCause } from '../../../packets/index.js';
import type { Batch } from './capture.js';
import { LONGEST_STEP } from './paths.js';

export interface Speed {
  entityId: number;
  name?: string;
  blocksPerTick: number;
  /** Set where the input has no times, so that a move was taken to last one tick, which is the least it can. */
  isUpperBound?: true;
  timeMs?: number;
}

const TICK_MS = 50;
/** Packets arrive in bunches, so a recording's times are trusted only over this long. */
const STRETCH_MS = 500;
/** Moves this close to a stretch's start came in one bunch with it, so they were made before it. */
const BUNCH_MS = TICK_MS / 2;
/** The slowest entities are updated once a second. After a longer silence, it is not known when a move began. */
const MAX_SILENCE_MS = 1100;
const STEPS: number[] = [MoveCause.move, MoveCause.sync, MoveCause.minecart];
const JUMPS: number[] = [MoveCause.spawn, MoveCause.teleport, MoveCause.remove];

/** An entity's moves since it last jumped or stood still. */
interface Run {
  entityId: number;
  name: string | undefined;
  position: number[];
  timeMs: number;
  /** The stretch that is being measured. */
  startMs: number;
  blocks: number;
  wasMeasured: boolean;
}

export class Speeds {
  fastest: Speed | undefined;
  readonly #runs = new Map<number, Run>();

  offer(speed: Speed): void {
    if (speed.blocksPerTick > (this.fastest?.blocksPerTick ?? 0) && speed.blocksPerTick < Infinity)
      this.fastest = speed;
  }

  addMove(moves: NonNullable<Batch['moves']>, i: number, name: string | undefined): void {
    const [entityId, cause, timeMs] = [moves.entityId[i], moves.cause[i], moves.timeMs?.[i]];
    if (!STEPS.includes(cause) && !JUMPS.includes(cause)) return;
    const position = [moves.position[3 * i], moves.position[3 * i + 1], moves.position[3 * i + 2]];
    const run = this.#runs.get(entityId);
    const blocks = Math.hypot(...position.map((value, axis) => value - (run?.position[axis] ?? Number.NaN)));
    const isStep =
      run !== undefined && STEPS.includes(cause) && blocks <= (cause === MoveCause.sync ? LONGEST_STEP : Infinity);
    if (isStep && moves.ticks[i] > 0) this.offer({ entityId, name, blocksPerTick: blocks / moves.ticks[i], timeMs });
    else if (isStep && timeMs === undefined) this.offer({ entityId, name, blocksPerTick: blocks, isUpperBound: true });
    else if (isStep && timeMs !== undefined && timeMs - run.timeMs <= MAX_SILENCE_MS) {
      Object.assign(run, { position, timeMs, blocks: timeMs - run.startMs < BUNCH_MS ? 0 : run.blocks + blocks });
      if (timeMs - run.startMs >= STRETCH_MS) this.#measure(run);
      return;
    }
    if (run !== undefined && !run.wasMeasured) this.#measure(run);
    const start = { timeMs: timeMs ?? 0, startMs: timeMs ?? 0, blocks: 0, wasMeasured: false };
    if (cause === MoveCause.remove) this.#runs.delete(entityId);
    else this.#runs.set(entityId, { entityId, name, position, ...start });
  }

  /** A run that is shorter than a stretch is measured as it is. */
  finish(): void {
    for (const run of this.#runs.values()) if (!run.wasMeasured) this.#measure(run);
  }

  #measure(run: Run): void {
    const { entityId, name, timeMs, startMs, blocks } = run;
    const ticks = (timeMs - startMs) / TICK_MS;
    if (ticks >= 1) this.offer({ entityId, name, blocksPerTick: blocks / ticks, timeMs });
    Object.assign(run, { startMs: timeMs, blocks: 0, wasMeasured: true });
  }
}

// How fast objects come and for how long, with the NJS events of v4. All times are on the tempo's clock.
import * as layout from '../../../assembly/beatmap/layout.js';
import { type NjsEvent, njsChangeAt } from '../load/njs-events.js';
import type { Settings } from '../load/options.js';
import { lastAtOrBefore } from '../timing/search.js';
import type { Bodies } from './bodies.js';

const START_HALF_JUMP = 4;
const MAX_HALF_JUMP_METRES = 17.999;
const MIN_HALF_JUMP = 0.25;
const MIN_NJS = 0.01;

const FLOOR_SECONDS = 0.5;
const FLOOR_METRES = 100;
const MISS_SECONDS = 0.15;

/** The search for spawns looks this often between two NJS events, and at most MAX_PROBES times in all. */
const PROBES_PER_EVENT = 64;
const MAX_PROBES = 2 ** 20;
const BISECTIONS = 44;

export interface Jump {
  /** Metres for each tick of the clock. */
  readonly speed: number;
  /** From the start of the jump to the hit. */
  readonly halfJump: number;
}

export class Jumps {
  /** How long an object is on the floor before its jump, and how fast it is there. */
  readonly floorTime: number;
  readonly floorSpeed: number;
  /** The same time in the game, whatever the placement. */
  readonly gameFloorTime: number;
  /** How long after its time an object counts as passed. */
  readonly missTime: number;
  /** Whether NJS events change the jump. */
  readonly varies: boolean;
  /** The difficulty's own. */
  readonly standard: Jump;
  /** 0 without a BPM, and so is every time and speed. */
  readonly secondsPerTick: number;
  readonly #settings: Settings;
  readonly #events: readonly NjsEvent[];
  /** For each probe, the latest hit whose jump has started by then. */
  #probes: { clocks: number[]; reaches: number[] } | undefined;

  constructor(settings: Settings, events: readonly NjsEvent[]) {
    const ticksPerSecond = (settings.bpm ?? 0) / 60;
    this.#settings = settings;
    this.#events = events;
    this.secondsPerTick = settings.bpm === undefined ? 0 : 60 / settings.bpm;
    this.gameFloorTime = FLOOR_SECONDS * ticksPerSecond;
    this.floorTime = settings.isGame ? this.gameFloorTime : 0;
    this.floorSpeed = (FLOOR_METRES / FLOOR_SECONDS) * this.secondsPerTick;
    this.missTime = MISS_SECONDS * ticksPerSecond;
    this.varies = settings.bpm !== undefined && events.length > 0;
    this.standard = this.custom(undefined, undefined);
  }

  /** The jump of an object that may have a speed or an offset of its own. */
  custom(njs = this.#settings.njs, offset = this.#settings.offset): Jump {
    if (this.secondsPerTick === 0) return { speed: 0, halfJump: 0 };
    const speed = njs * this.secondsPerTick;
    let halfJump = START_HALF_JUMP;
    while (speed * halfJump > MAX_HALF_JUMP_METRES) halfJump /= 2;
    return { speed, halfJump: Math.max(halfJump + offset, MIN_HALF_JUMP) };
  }

  /** The difficulty's jump at `clock`. A faster one keeps its time, and a slower one its distance. */
  at(clock: number): Jump {
    if (!this.varies) return this.standard;
    const njs = Math.max(this.#settings.njs + njsChangeAt(this.#events, clock), MIN_NJS);
    const slowing = Math.max(this.#settings.njs / njs, 1);
    return { speed: njs * this.secondsPerTick, halfJump: this.standard.halfJump * slowing };
  }

  /** Gives a body its times and speed, and returns the jump that it ends with. Its life lasts `span` half jumps. */
  launch(bodies: Bodies, body: number, hit: number, duration: number, own: Jump, span: number): Jump {
    const jump = this.varies ? this.at(hit + duration + this.missTime) : own;
    bodies.setHit(body, hit);
    bodies.setFloat(body, layout.RECORD_HALF_JUMP, jump.halfJump);
    bodies.setFloat(body, layout.RECORD_DURATION, duration);
    bodies.setFloat(body, layout.RECORD_SPEED, jump.speed);
    bodies.spawns[body] = this.varies ? this.#firstReach(hit - this.floorTime) : hit - jump.halfJump - this.floorTime;
    bodies.ends[body] = hit + (span - 1) * jump.halfJump + duration;
    return jump;
  }

  /** The first clock that is within a half jump of `hit`. */
  #firstReach(hit: number): number {
    this.#probes ??= this.#probe();
    const { clocks, reaches } = this.#probes;
    const last = lastAtOrBefore(reaches, Number, hit);
    // Before the first probe and after the last, the jump does not change.
    if (last < 0 || last === clocks.length - 1) return hit - this.at(clocks[Math.max(last, 0)]).halfJump;
    let before = clocks[last];
    let reached = clocks[last + 1];
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = (before + reached) / 2;
      if (middle + this.at(middle).halfJump >= hit) reached = middle;
      else before = middle;
    }
    // Where the jump holds still, this is exact.
    const direct = hit - this.at(reached).halfJump;
    return direct >= before && direct <= reached ? direct : reached;
  }

  #probe(): { clocks: number[]; reaches: number[] } {
    const events = this.#events;
    const steps = Math.max(1, Math.min(PROBES_PER_EVENT, Math.floor(MAX_PROBES / events.length)));
    let from = Math.min(events[0].clock, 0);
    const clocks = [from - 1];
    for (const { clock } of events) {
      // The last step falls just short of the event, where the speed may leap.
      for (let step = 1; step <= steps && clock > from; step++)
        clocks.push(from + ((clock - from) * (step - 1e-7)) / steps);
      clocks.push(clock);
      from = clock;
    }
    let reach = -Infinity;
    const reaches = clocks.map((clock) => {
      reach = Math.max(reach, clock + this.at(clock).halfJump);
      return reach;
    });
    return { clocks, reaches };
  }
}

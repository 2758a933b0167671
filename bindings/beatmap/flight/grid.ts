// From the file's columns, layers and directions to metres and degrees. The player stands at the origin and looks along +z.
import { METRES_PER_LANE } from '../../../assembly/beatmap/layout.js';
import { type Settings, STANDARD_PLAYER_HEIGHT } from '../load/options.js';

export const DOT = 8;
export const COLUMNS = 4;
export const LAYERS = 3;
/** Custom coordinates count from the middle of the grid, and columns from its left edge. */
export const COLUMNS_LEFT_OF_CENTRE = COLUMNS / 2;

const FLOOR_Y = 0.25;
/** The top of a note's jump, by layer. Noodle Extensions fits a line through these, and Mapping Extensions another. */
const PEAKS = [0.85, 1.4, 1.9];
const NOODLE_PEAK = { base: 0.875 * FLOOR_Y + 0.639583, perLayer: 0.875 * METRES_PER_LANE };
const EXTENDED_PEAK = { base: 0.9, perLayer: 0.5 };

const MIN_LIFT = -0.2;
const MAX_LIFT = 0.6;

/** Degrees about z, by cut direction: up, down, left, right, up left, up right, down left, down right. */
const CUT_ANGLES = [180, 0, -90, 90, -135, 135, -45, 45];
/** The reverse, by eighths of a turn. */
const DIRECTIONS_BY_EIGHTH = [1, 7, 3, 5, 0, 4, 2, 6];
const MIRRORED_DIRECTIONS = [0, 1, 3, 2, 5, 4, 7, 6];

/** Mapping Extensions writes thousandths from this value on, and angles after it and after its double. */
export const PRECISE = 1000;

export function xOf(column: number): number {
  return (column - (COLUMNS - 1) / 2) * METRES_PER_LANE;
}

/** The height at which a note in `layer` starts its jump. */
export function floorOf(layer: number): number {
  return FLOOR_Y + layer * METRES_PER_LANE;
}

/** Where an arrow at `degrees` points. */
export function arrowOf(degrees: number): [x: number, y: number] {
  const radians = (degrees * Math.PI) / 180;
  return [Math.sin(radians), -Math.cos(radians)];
}

/** The reverse of `arrowOf`. */
export function degreesOf(x: number, y: number): number {
  return (Math.atan2(x, -y) * 180) / Math.PI;
}

/** The grid as one player has it: decoded for Mapping Extensions, mirrored, and lifted to the player's height. */
export class Grid {
  /** -1 in left-handed mode, for all that changes sign there. */
  readonly side: number;
  readonly lift: number;
  readonly isExtended: boolean;
  /** An editor spaces its layers evenly, as Noodle does. */
  readonly #isEven: boolean;

  constructor({ leftHanded, playerHeight, usesMappingExtensions, isGame }: Settings) {
    this.side = leftHanded ? -1 : 1;
    this.lift = Math.min(Math.max((playerHeight - STANDARD_PLAYER_HEIGHT) / 2, MIN_LIFT), MAX_LIFT);
    this.isExtended = usesMappingExtensions;
    this.#isEven = !isGame;
  }

  isPrecise(written: number): boolean {
    return this.isExtended && Math.abs(written) >= PRECISE;
  }

  /** A column, width or height, not yet mirrored. */
  lanes(written: number): number {
    return this.isPrecise(written) ? (written - Math.sign(written) * PRECISE) / PRECISE : written;
  }

  /** A note's column, from the file's or from a custom `x`. */
  column(written: number, x?: number): number {
    const column = x === undefined ? this.lanes(written) : x + COLUMNS_LEFT_OF_CENTRE;
    return this.side < 0 ? COLUMNS - 1 - column : column;
  }

  layer(written: number): number {
    return this.isPrecise(written) ? (written - PRECISE) / PRECISE : written;
  }

  /** The height of a note at its hit, from the file's layer or from a custom `y`. */
  peak(written: number, y: number | undefined, isNoodle: boolean): number {
    if (y === undefined && this.isExtended && (written < 0 || written >= PEAKS.length)) {
      return EXTENDED_PEAK.base + EXTENDED_PEAK.perLayer * this.layer(written) + this.lift;
    }
    if (y !== undefined || isNoodle || this.#isEven)
      return NOODLE_PEAK.base + NOODLE_PEAK.perLayer * (y ?? written) + this.lift;
    return (PEAKS[written] ?? PEAKS[PEAKS.length - 1]) + this.lift;
  }

  /** 0 for the left saber, 1 for the right. */
  color(written: number): number {
    return this.side < 0 ? 1 - written : written;
  }

  /** Whether a direction is an angle of Mapping Extensions. */
  isAngle(written: number): boolean {
    return this.isExtended && written >= PRECISE && written < 3 * PRECISE && written % PRECISE <= 360;
  }

  isDot(written: number): boolean {
    return written === DOT || (this.isAngle(written) && written >= 2 * PRECISE);
  }

  /** The degrees about z of a direction. */
  angle(written: number): number {
    if (this.isAngle(written)) return -this.side * (written % PRECISE);
    return CUT_ANGLES[this.side < 0 ? MIRRORED_DIRECTIONS[written] : written] ?? 0;
  }

  /** The nearest of the format's nine directions to one that is played. */
  direction(written: number, degrees = this.angle(written)): number {
    return this.isDot(written) ? DOT : DIRECTIONS_BY_EIGHTH[Math.round(degrees / 45) & 7];
  }

  /** Where a direction points. A dot points nowhere. */
  arrow(written: number): [x: number, y: number] {
    return this.isDot(written) ? [0, 0] : arrowOf(this.angle(written));
  }
}

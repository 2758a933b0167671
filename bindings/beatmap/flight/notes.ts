// Notes and bombs. Their kinds and jumps depend on their rows, and so wait until all have been read.
import * as layout from '../../../assembly/beatmap/layout.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import type { CustomData } from '../load/custom-data.js';
import type { GridObject } from '../load/grid-object.js';
import { DOT, type Grid } from './grid.js';
import type { Launcher } from './launcher.js';
import { leapFlags } from './leap.js';

/** A note or bomb among the others of its row. Columns, colours and angles are mirrored already. */
export interface RowNote {
  body: number;
  /** Undefined for a bomb. */
  color: number | undefined;
  /** As the file has them. */
  writtenColumn: number;
  writtenLayer: number;
  direction: number;
  column: number;
  layer: number;
  hasCustomLayer: boolean;
  degrees: number;
  /** Whether a mod gives the angle, which then does not snap. */
  hasCustomAngle: boolean;
  disablesGravity: boolean;
  customFlipColumn: number | undefined;
  customFlipSide: number | undefined;
  // Worked out with the row.
  startColumn: number;
  startLayer: number;
  flipSide: number;
  isChainHead: boolean;
}

const ROW_NUMBERS = 10;
const [IS_BOMB, IS_RIGHT, CUSTOM_LAYER, CUSTOM_ANGLE, NO_GRAVITY] = [1, 2, 4, 8, 16];

const unlessNaN = (value: number) => (Number.isNaN(value) ? undefined : value);

/** The notes that wait for their rows, packed: as objects, millions of them would not fit the heap. */
export class WaitingNotes {
  count = 0;
  readonly #numbers: Float64Array;

  constructor(
    capacity: number,
    readonly grid: Grid,
  ) {
    this.#numbers = new Float64Array(capacity * ROW_NUMBERS);
  }

  add(body: number, note: GridObject, custom: CustomData, degrees: number): void {
    const { grid } = this;
    const { coordinates, flip } = custom;
    const numbers = this.#numbers;
    let at = this.count++ * ROW_NUMBERS;
    numbers[at++] = body;
    numbers[at++] =
      (note.type === 'bomb' ? IS_BOMB : grid.color(note.color) * IS_RIGHT) |
      (coordinates?.[1] === undefined ? 0 : CUSTOM_LAYER) |
      (custom.cutDirection !== undefined || grid.isAngle(note.direction) ? CUSTOM_ANGLE : 0) |
      (custom.disablesGravity ? NO_GRAVITY : 0);
    numbers[at++] = note.column;
    numbers[at++] = note.layer;
    numbers[at++] = note.direction;
    numbers[at++] = grid.column(note.column, coordinates?.[0]);
    numbers[at++] = coordinates?.[1] ?? grid.layer(note.layer);
    numbers[at++] = degrees;
    numbers[at++] = flip?.[0] === undefined ? Number.NaN : grid.column(0, flip[0]);
    numbers[at] = flip?.[1] ?? Number.NaN;
  }

  bodyAt(index: number): number {
    return this.#numbers[index * ROW_NUMBERS];
  }

  at(index: number): RowNote {
    const numbers = this.#numbers;
    const at = index * ROW_NUMBERS;
    const bits = numbers[at + 1];
    return {
      body: numbers[at],
      color: bits & IS_BOMB ? undefined : Number((bits & IS_RIGHT) !== 0),
      writtenColumn: numbers[at + 2],
      writtenLayer: numbers[at + 3],
      direction: numbers[at + 4],
      column: numbers[at + 5],
      layer: numbers[at + 6],
      hasCustomLayer: (bits & CUSTOM_LAYER) !== 0,
      degrees: numbers[at + 7],
      hasCustomAngle: (bits & CUSTOM_ANGLE) !== 0,
      disablesGravity: (bits & NO_GRAVITY) !== 0,
      customFlipColumn: unlessNaN(numbers[at + 8]),
      customFlipSide: unlessNaN(numbers[at + 9]),
      startColumn: numbers[at + 5],
      startLayer: 0,
      flipSide: 0,
      isChainHead: false,
    };
  }
}

/** `placeRows` completes the note. */
export function addNote(
  launcher: Launcher,
  index: number,
  note: GridObject,
  custom: CustomData,
  waiting: WaitingNotes,
): void {
  const { grid, bodies, settings, song } = launcher;
  const isBomb = note.type === 'bomb';
  const flags = leapFlags(launcher, custom, !isBomb);
  const body = launcher.add(index, note, custom, flags, isBomb ? settings.colors.bomb : launcher.saberColor(note));
  launcher.launch(body, custom, song.tempo.clockAt(note.beat), 0);
  launcher.scale(body, custom.scale);
  const direction = isBomb ? DOT : note.direction;
  const noteKind = grid.isDot(direction) ? INSTANCE_KINDS.dotNote : INSTANCE_KINDS.note;
  bodies.setFloat(body, layout.RECORD_KIND, isBomb ? INSTANCE_KINDS.bomb : noteKind);
  const degrees =
    custom.cutDirection === undefined
      ? grid.angle(direction) + grid.side * note.angle
      : grid.side * custom.cutDirection;
  waiting.add(body, note, custom, degrees);
}

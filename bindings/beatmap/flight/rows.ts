// What the game works out for the notes and bombs of one moment: their start layers, their flips and their angles.
import * as layout from '../../../assembly/beatmap/layout.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import { DOT, degreesOf, floorOf, type Grid, xOf } from './grid.js';
import type { Launcher } from './launcher.js';
import { setLeap } from './leap.js';
import type { RowNote, WaitingNotes } from './notes.js';

export const ROW_SECONDS = 0.001;
const MAX_SNAP_DEGREES = 40;

/** The head or tail of an arc or a chain. */
export interface SliderEnd {
  readonly role: 'arcHead' | 'arcTail' | 'chainHead' | 'chainTail';
  readonly clock: number;
  readonly column: number;
  readonly layer: number;
  /** That of the note or the link on which it sits, if there is one. */
  startLayer?: number;
}

export const placeOf = ({ column, layer }: RowNote | SliderEnd) => `${column} ${layer}`;

/** Gives all waiting notes their jumps, and the `ends` that sit on a note its start layer. */
export function placeRows(launcher: Launcher, waiting: WaitingNotes, ends: SliderEnd[], isNoodle: boolean): void {
  const { bodies, grid, jumps, settings } = launcher;
  // Without a BPM there are no seconds to tell rows apart, and no frames that need them.
  if (jumps.secondsPerTick === 0) return;
  const hits = new Float64Array(waiting.count).map((_, index) => bodies.hitOf(waiting.bodyAt(index)));
  const order = new Uint32Array(waiting.count).map((_, index) => index).sort((a, b) => hits[a] - hits[b] || a - b);
  const slack = ROW_SECONDS / jumps.secondsPerTick;
  ends.sort((a, b) => a.clock - b.clock);
  for (let next = 0, nextEnd = 0; next < order.length; ) {
    const start = hits[order[next]];
    const row: RowNote[] = [];
    while (next < order.length && hits[order[next]] - start <= slack) row.push(waiting.at(order[next++]));
    const endsOfRow: SliderEnd[] = [];
    for (; nextEnd < ends.length && ends[nextEnd].clock - start <= slack; nextEnd++) {
      if (start - ends[nextEnd].clock <= slack) endsOfRow.push(ends[nextEnd]);
    }

    stack(row);
    const notes = row.filter((note) => note.color !== undefined);
    if (endsOfRow.length > 0) attach(notes, endsOfRow);
    if (notes.length === 2 && (isNoodle || endsOfRow.length === 0)) flip(notes[0], notes[1]);
    for (let color = 0; color < 2 && notes.length > 1 && settings.isGame; color++) {
      const pair = notes.filter((note) => note.color === color);
      if (pair.length === 2) snap(grid, pair[0], pair[1]);
    }
    for (const note of row) finish(launcher, note, isNoodle);
  }
}

/** Each starts in the layer of its rank among those of its column. */
function stack(row: RowNote[]): void {
  if (row.length > 1) row.sort((a, b) => a.column - b.column || a.layer - b.layer);
  for (let i = 0, rank = 0; i < row.length; i++) {
    rank = i > 0 && row[i - 1].column === row[i].column ? rank + 1 : 0;
    row[i].startLayer = row[i].disablesGravity ? row[i].layer : rank;
  }
}

function attach(notes: readonly RowNote[], ends: readonly SliderEnd[]): void {
  const notesByPlace = new Map(notes.toReversed().map((note) => [placeOf(note), note]));
  for (const end of ends) {
    const note = notesByPlace.get(placeOf(end));
    if (note === undefined || end.role === 'chainTail') continue;
    end.startLayer = note.startLayer;
    note.isChainHead ||= end.role === 'chainHead';
  }
}

/** A pair whose hands cross starts uncrossed. */
function flip(left: RowNote, right: RowNote): void {
  if (left.column === right.column || left.color !== 1 || right.color !== 0) return;
  left.startColumn = right.column;
  right.startColumn = left.column;
  right.flipSide = right.layer < left.layer ? -1 : 1;
  left.flipSide = -right.flipSide;
}

/** Two notes for one swing turn to the line through both. Custom coordinates play no part. */
function snap(grid: Grid, first: RowNote, second: RowNote): void {
  const [dot, arrow] = first.direction === DOT ? [first, second] : [second, first];
  if (dot.direction !== DOT && dot.direction !== arrow.direction) return;
  const across = grid.column(second.writtenColumn) - grid.column(first.writtenColumn);
  const up = grid.layer(second.writtenLayer) - grid.layer(first.writtenLayer);
  const base = grid.angle(arrow.direction);
  const toLine = across === 0 && up === 0 ? 0 : degreesOf(across, up) - base;
  // A line has no direction. Two dots side by side lie on the border, and turn the positive way.
  const turn = toLine - 180 * Math.ceil(toLine / 180 - 0.5);
  if (arrow.direction !== DOT && Math.abs(turn) > MAX_SNAP_DEGREES) return;
  if (!arrow.hasCustomAngle) arrow.degrees = base + turn;
  const dotBase = Math.abs(base % 90) === 45 ? 45 : 0;
  if (!dot.hasCustomAngle) dot.degrees = (dot.direction === DOT ? dotBase : base) + turn;
}

function finish(launcher: Launcher, note: RowNote, isNoodle: boolean): void {
  const { bodies, grid } = launcher;
  const { body, isChainHead } = note;
  if (isChainHead) {
    const { list, flags, ownBits } = bodies.styleOf(body);
    bodies.setStyle(body, list, flags & ~layout.FLAG_LOOKS, ownBits);
    bodies.setFloat(body, layout.RECORD_KIND, INSTANCE_KINDS.chainHead);
  }
  setLeap(launcher, body, {
    startX: xOf(note.customFlipColumn ?? note.startColumn),
    startY: floorOf(note.startLayer),
    x: xOf(note.column),
    y: grid.peak(note.writtenLayer, note.hasCustomLayer ? note.layer : undefined, isNoodle),
    flipSide: note.customFlipSide ?? note.flipSide,
    degrees: note.degrees,
    wobbles: !isChainHead,
  });
}

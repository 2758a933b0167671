// What all flying objects get alike: their lane, timing, colour, tracks and curves.
import * as layout from '../../../assembly/beatmap/layout.js';
import { eulerToQuaternion } from '../../points/rotation.js';
import type { CustomData } from '../load/custom-data.js';
import type { GridObject } from '../load/grid-object.js';
import { NO_ROTATION } from '../load/model.js';
import type { Settings } from '../load/options.js';
import type { Song } from '../load/song.js';
import { Bodies } from './bodies.js';
import { Grid } from './grid.js';
import { type Jump, Jumps } from './jumps.js';

/** How far ahead of the player the game has a wall's front and an arc's head at their time, and a note's centre. */
export const FRONT_Z = 0.65;
export const NOTE_Z = 0.9;

export class Launcher {
  readonly grid: Grid;
  readonly jumps: Jumps;
  readonly bodies: Bodies;

  constructor(
    readonly settings: Settings,
    readonly song: Song,
    capacity: number,
  ) {
    this.grid = new Grid(settings);
    this.jumps = new Jumps(settings, song.njsEvents);
    this.bodies = new Bodies(capacity);
  }

  /** A body for the object at `index` in `Beatmap.objects`. `plainColor` counts if it has none of its own. */
  add(index: number, object: GridObject, custom: CustomData, flags: number, plainColor: readonly number[]): number {
    const { bodies } = this;
    const body = bodies.add(index);
    const yaw = custom.worldRotation === undefined ? (object.yaw ?? this.song.laneYawAt(object.beat)) : 0;
    const worldRotation = custom.worldRotation ?? (yaw === 0 ? NO_ROTATION : eulerToQuaternion([0, yaw, 0]));
    this.#setRotation(body, layout.RECORD_WORLD_ROTATION, worldRotation);
    this.#setRotation(body, layout.RECORD_LOCAL_ROTATION, custom.localRotation ?? NO_ROTATION);
    bodies.setVector(body, layout.RECORD_COLOR, custom.color ?? plainColor);
    bodies.setFloat(body, layout.RECORD_INTERACTABLE, custom.isUninteractable ? 0 : 1);
    const ownBits = custom.ownCurves === undefined ? 0 : bodies.setOwnCurves(body, custom.ownCurves);
    bodies.setStyle(body, custom.list, this.jumps.varies ? flags | layout.FLAG_FOLLOWS_SPEED : flags, ownBits);
    return body;
  }

  /** As `Jumps.launch`, with the object's own speed and offset. */
  launch(body: number, custom: CustomData, hit: number, duration: number, span = layout.LIFE_SPAN): Jump {
    const { jumps } = this;
    const isStandard = custom.njs === undefined && custom.offset === undefined;
    const jump = isStandard ? jumps.standard : jumps.custom(custom.njs, custom.offset);
    return jumps.launch(this.bodies, body, hit, duration, jump, span);
  }

  /** Where the body is at its hit. Only the game's placement has a `z`. */
  place(body: number, x: number, y: number, z: number): void {
    this.bodies.setFloat(body, layout.RECORD_FLIGHT, x);
    this.bodies.setFloat(body, layout.RECORD_FLIGHT + 4, y);
    this.bodies.setFloat(body, layout.RECORD_FLIGHT + 8, this.settings.isGame ? z : 0);
  }

  /** The static scale of a note or arc, which `turn` then reads. */
  scale(body: number, scale: CustomData['scale']): void {
    this.bodies.setFloats(body, layout.RECORD_SHAPE, scale?.[0] ?? 1, 0, 0, scale?.[1] ?? 1);
    this.bodies.setFloat(body, layout.RECORD_DEPTH, scale?.[2] ?? 1);
  }

  /** Turns a note's mesh about z for good, within its scale. */
  turn(body: number, degrees: number): void {
    const width = this.bodies.float(body, layout.RECORD_SHAPE);
    const height = this.bodies.float(body, layout.RECORD_SHAPE + 12);
    const cosine = Math.cos((degrees * Math.PI) / 180);
    const sine = Math.sin((degrees * Math.PI) / 180);
    this.bodies.setFloats(body, layout.RECORD_SHAPE, width * cosine, height * sine, -width * sine, height * cosine);
  }

  saberColor({ color }: GridObject): readonly number[] {
    return this.grid.color(color) === 1 ? this.settings.colors.right : this.settings.colors.left;
  }

  #setRotation(body: number, field: number, rotation: readonly number[]): void {
    const { side } = this.grid;
    this.bodies.setFloats(body, field, rotation[0], side * rotation[1], side * rotation[2], rotation[3]);
  }
}

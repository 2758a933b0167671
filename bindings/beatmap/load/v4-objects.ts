// Joins the timed entries of v4's objects with the rows of its tables.
import type { ObjectSite, Site } from '../format/difficulty.js';
import { listOr } from '../format/values.js';
import type { GridObject } from './grid-object.js';
import type { Reader } from './reader.js';
import { Table } from './tables.js';

type Shapes = Table<Partial<GridObject>>;

export class V4Objects {
  readonly #tables: Record<GridObject['type'], Shapes>;
  /** 4.0 could turn the lane by events, as v3 does. Its objects then have no rotation of their own. */
  readonly #absentYaw: number | undefined;

  constructor(readonly reader: Reader) {
    const { difficulty, fields } = reader;
    const number = (row: Site, key: string) => fields.gameNumber(row, key) ?? 0;
    const integer = (row: Site, key: string) => fields.gameInteger(row, key) ?? 0;
    const cell = (row: Site) => ({ column: integer(row, 'x'), layer: integer(row, 'y') });
    this.#tables = {
      note: new Table(reader, 'colorNotesData', (row) => ({
        ...cell(row),
        color: Number(integer(row, 'c') === 1),
        direction: integer(row, 'd'),
        angle: integer(row, 'a'),
      })),
      bomb: new Table(reader, 'bombNotesData', cell),
      wall: new Table(reader, 'obstaclesData', (row) => ({
        ...cell(row),
        duration: number(row, 'd'),
        width: integer(row, 'w'),
        height: integer(row, 'h'),
      })),
      arc: new Table(reader, 'arcsData', (row) => ({
        headControl: number(row, 'm'),
        tailControl: number(row, 'tm'),
        midAnchor: integer(row, 'a'),
      })),
      chain: new Table(reader, 'chainsData', (row) => ({
        tailColumn: integer(row, 'tx'),
        tailLayer: integer(row, 'ty'),
        slices: integer(row, 'c'),
        squish: number(row, 's'),
      })),
    };
    this.#absentYaw = listOr(difficulty.root.data.spawnRotations).length > 0 ? undefined : 0;
  }

  /** Completes an object that has its type and beat. Returns false if a row is missing. */
  fill(object: GridObject, site: ObjectSite): boolean {
    const { type } = object;
    const { note: notes, [type]: shapes } = this.#tables;
    if (type !== 'arc' && type !== 'chain') {
      const shape = shapes.rowOf(site, 'i');
      Object.assign(object, shape);
      object.yaw = this.#yaw(site, 'r');
      return shape !== undefined;
    }
    const head = notes.rowOf(site, type === 'arc' ? 'hi' : 'i');
    const shape = shapes.rowOf(site, type === 'arc' ? 'ai' : 'ci');
    const tail = type === 'arc' ? notes.rowOf(site, 'ti') : {};
    if (head === undefined || shape === undefined || tail === undefined) return false;
    object.tailColumn = tail.column ?? 0;
    object.tailLayer = tail.layer ?? 0;
    object.tailDirection = tail.direction ?? 0;
    Object.assign(object, head, shape);
    object.angle = 0;
    object.tailBeat = this.reader.fields.gameNumber(site, 'tb') ?? 0;
    object.yaw = this.#yaw(site, 'hr');
    return true;
  }

  #yaw(site: Site, key: string): number | undefined {
    return this.reader.fields.gameNumber(site, key) || this.#absentYaw;
  }
}

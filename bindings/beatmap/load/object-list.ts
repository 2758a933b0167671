// What `Beatmap.objects` says, packed until somebody asks: as objects it would be most of a loaded map's heap.
import type { Bodies, TrackList } from '../flight/bodies.js';
import type { ObjectSite } from '../format/sites.js';
import type { Tempo } from '../timing/tempo.js';
import type { BeatmapObject } from './model.js';

/** Where an object is in the file. */
type Place = { list: Pick<ObjectSite['list'], 'key' | 'isFake'>; index: number };

/** What a stretch of neighbouring objects has in common. */
interface Shared extends Pick<BeatmapObject, 'type' | 'fake'> {
  list: Place['list'];
}

/** What is known of an object as soon as it is read. */
export type Facts = Omit<BeatmapObject, 'tracks' | 'path' | 'spawnBeat' | 'despawnBeat'>;

// The numbers of one object. NaN stands for none. A cut is twice the direction, plus 1 for the right saber.
const [BEAT, DURATION, INDEX, CUT, COLUMN, LAYER, SPAWN, END] = [0, 1, 2, 3, 4, 5, 6, 7];
const NUMBERS = 8;
const SABERS = ['left', 'right'] as const;

export function pathOf(list: Place['list'], index: number): string {
  // Joined, the text is one flat string. Added up, it would be a tree of three, in twice the memory.
  return [list.isFake ? 'customData.' : '', list.key, '[', index, ']'].join('');
}

export class ObjectList {
  #count = 0;
  #numbers: Float64Array;
  #shared: Shared[] = [];
  #trackLists: TrackList['tracks'][] = [];
  #objects: BeatmapObject[] | undefined;

  constructor(capacity: number) {
    this.#numbers = new Float64Array(capacity * NUMBERS);
  }

  /** Returns its index. */
  add(facts: Facts, { tracks }: TrackList, { list, index }: Place): number {
    const at = this.#count * NUMBERS;
    if (at === this.#numbers.length) {
      const larger = new Float64Array(2 * at + NUMBERS);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    const { type, fake, direction = Number.NaN, column = Number.NaN, layer = Number.NaN } = facts;
    const numbers = this.#numbers;
    numbers[at + BEAT] = facts.beat;
    numbers[at + DURATION] = facts.duration;
    numbers[at + INDEX] = index;
    numbers[at + CUT] = 2 * direction + Number(facts.saber === 'right');
    numbers[at + COLUMN] = column;
    numbers[at + LAYER] = layer;
    const last = this.#shared.at(-1);
    this.#shared.push(last?.type === type && last.fake === fake && last.list === list ? last : { type, fake, list });
    this.#trackLists.push(tracks);
    return this.#count++;
  }

  /** Call it while each object has one body. */
  setLives(bodies: Bodies): void {
    for (let body = 0; body < bodies.count; body++) {
      const at = bodies.objectOf(body) * NUMBERS;
      this.#numbers[at + SPAWN] = bodies.spawns[body];
      this.#numbers[at + END] = bodies.ends[body];
    }
  }

  /** Its beat and JSON path, before `all` is called. */
  placeOf(object: number): Pick<BeatmapObject, 'beat' | 'path'> {
    const at = object * NUMBERS;
    return { beat: this.#numbers[at + BEAT], path: pathOf(this.#shared[object].list, this.#numbers[at + INDEX]) };
  }

  all(tempo: Tempo): BeatmapObject[] {
    if (this.#objects !== undefined) return this.#objects;
    this.#objects = this.#shared.map(({ type, fake }, index) => {
      const field = (offset: number) => this.#numbers[index * NUMBERS + offset];
      const { beat, path } = this.placeOf(index);
      const tracks = this.#trackLists[index].map((track) => track.name);
      const hasCut = !Number.isNaN(field(CUT));
      const isOnGrid = type !== 'geometry';
      const appears = field(SPAWN) < field(END);
      return {
        type,
        beat,
        duration: field(DURATION),
        tracks,
        path,
        fake,
        saber: hasCut ? SABERS[field(CUT) & 1] : undefined,
        direction: hasCut ? field(CUT) >> 1 : undefined,
        column: isOnGrid ? field(COLUMN) : undefined,
        layer: isOnGrid ? field(LAYER) : undefined,
        spawnBeat: appears ? (isOnGrid ? tempo.beatAt(field(SPAWN)) : -Infinity) : undefined,
        despawnBeat: appears ? tempo.beatAt(field(END)) : undefined,
      };
    });
    [this.#numbers, this.#shared, this.#trackLists] = [new Float64Array(), [], []];
    return this.#objects;
  }
}

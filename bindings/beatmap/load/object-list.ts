// What `Beatmap.objects` says, packed until somebody asks: as objects it would be most of a loaded map's heap.
import type { TrackList } from '../flight/bodies.js';
import type { ObjectSite } from '../format/sites.js';
import type { BeatmapObject } from './model.js';

/** Where an object is in the file. */
type Place = { list: Pick<ObjectSite['list'], 'key' | 'isFake'>; index: number };

/** What a stretch of neighbouring objects has in common. */
interface Shared extends Pick<BeatmapObject, 'type' | 'fake'> {
  list: Place['list'];
}

const NUMBERS = 3;

export function pathOf(list: Place['list'], index: number): string {
  // Joined, the text is one flat string. Added up, it would be a tree of three, in twice the memory.
  return [list.isFake ? 'customData.' : '', list.key, '[', index, ']'].join('');
}

export class ObjectList {
  #count = 0;
  /** The beat, the duration and the index in the file. */
  #numbers: Float64Array;
  #shared: Shared[] = [];
  #trackLists: TrackList['tracks'][] = [];
  #objects: BeatmapObject[] | undefined;

  constructor(capacity: number) {
    this.#numbers = new Float64Array(capacity * NUMBERS);
  }

  /** Returns its index. */
  add(
    type: BeatmapObject['type'],
    beat: number,
    duration: number,
    fake: boolean,
    { tracks }: TrackList,
    { list, index }: Place,
  ): number {
    const at = this.#count * NUMBERS;
    if (at === this.#numbers.length) {
      const larger = new Float64Array(2 * at + NUMBERS);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[at] = beat;
    this.#numbers[at + 1] = duration;
    this.#numbers[at + 2] = index;
    const last = this.#shared.at(-1);
    this.#shared.push(last?.type === type && last.fake === fake && last.list === list ? last : { type, fake, list });
    this.#trackLists.push(tracks);
    return this.#count++;
  }

  all(): BeatmapObject[] {
    if (this.#objects !== undefined) return this.#objects;
    this.#objects = this.#shared.map(({ type, fake, list }, object) => ({
      type,
      beat: this.#numbers[object * NUMBERS],
      duration: this.#numbers[object * NUMBERS + 1],
      tracks: this.#trackLists[object].map((track) => track.name),
      path: pathOf(list, this.#numbers[object * NUMBERS + 2]),
      fake,
    }));
    [this.#numbers, this.#shared, this.#trackLists] = [new Float64Array(), [], []];
    return this.#objects;
  }
}

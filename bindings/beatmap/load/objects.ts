// Reads the notes, bombs, walls, arcs and chains.
import * as layout from '../../../assembly/beatmap/layout.js';
import { MAX_LIST_LENGTH } from '../files/jsonc.js';
import { type Arc, addArc } from '../flight/arcs.js';
import { addLinks, expectFewLinks } from '../flight/chains.js';
import { Launcher } from '../flight/launcher.js';
import { addNote, WaitingNotes } from '../flight/notes.js';
import { placeRows } from '../flight/rows.js';
import { type Slider, sliderOf } from '../flight/slider.js';
import { addWall } from '../flight/walls.js';
import type { Difficulty } from '../format/difficulty.js';
import { listOr } from '../format/values.js';
import { OBJECT_LISTS } from '../format/versions.js';
import { CustomDataReader } from './custom-data.js';
import { eachGridObject } from './grid-objects.js';
import { ObjectList } from './object-list.js';
import type { Settings } from './options.js';
import type { Reader } from './reader.js';
import type { Song } from './song.js';

export interface Objects {
  objects: ObjectList;
  launcher: Launcher;
  customData: CustomDataReader;
  /** By index in `objects`. */
  arcs: Map<number, Arc>;
}

/** At least the number of entries that the lists of these kinds yield. */
function countEntries({ version, root, custom }: Difficulty, kinds: readonly string[]): number {
  const lists = OBJECT_LISTS[version].filter(({ holds }) => kinds.includes(holds));
  const lengths = lists.map(({ key, isFake }) => listOr((isFake ? custom : root).data[key]).length);
  // A longer list is refused when its turn comes.
  return lengths.reduce((sum, length) => sum + (length > MAX_LIST_LENGTH ? 0 : length), 0);
}

export function readObjects(reader: Reader, song: Song, settings: Settings): Objects {
  const noteCount = countEntries(reader.difficulty, ['notes', 'bombs']);
  const capacity = noteCount + countEntries(reader.difficulty, ['walls', 'arcs']);
  const launcher = new Launcher(settings, song, capacity);
  const objects = new ObjectList(capacity);
  const customData = new CustomDataReader(reader);
  const waiting = new WaitingNotes(noteCount, launcher.grid);
  const sliders: Slider[] = [];
  eachGridObject(reader, reader.takeObjects(), (object, site) => {
    const { type } = object;
    const custom = customData.read(object, site);
    if (type === 'arc' || type === 'chain') {
      sliders.push(sliderOf(launcher, object, custom, site));
      return;
    }
    const index = objects.add(type, object.beat, object.duration, object.isFake, custom.list, site);
    if (type === 'wall') addWall(launcher, index, object, custom);
    else addNote(launcher, index, object, custom, waiting);
  });

  const arcs = new Map<number, Arc>();
  const isNoodle = settings.requiresNoodle ?? customData.hasSeenNoodle;
  expectFewLinks(sliders);
  const ends = sliders.flatMap(({ object, head, tail }) => (object.type === 'arc' ? [head, tail] : [head]));
  placeRows(launcher, waiting, ends, isNoodle);
  for (const slider of sliders) {
    const { type, beat, tailBeat, isFake } = slider.object;
    if (type === 'chain') addLinks(launcher, objects, slider, isNoodle);
    else {
      const index = objects.add('arc', beat, tailBeat - beat, isFake, slider.custom.list, slider.site);
      arcs.set(index, addArc(launcher, index, slider, isNoodle));
    }
  }
  if (isNoodle && settings.isGame) skipLateComers(launcher);
  return { objects, launcher, customData, arcs };
}

/** Noodle spawns nothing that lies before the song, or whose time is over by its spawn. */
function skipLateComers({ bodies }: Launcher): void {
  for (let body = 0; body < bodies.count; body++) {
    const hit = bodies.hitOf(body);
    const isOver = hit + bodies.float(body, layout.RECORD_DURATION) <= bodies.spawns[body];
    if (hit < 0 || isOver) bodies.ends[body] = bodies.spawns[body];
  }
}

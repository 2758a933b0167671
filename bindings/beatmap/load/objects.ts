// Reads the notes, bombs, walls, arcs and chains.
import { MAX_LIST_LENGTH } from '../files/jsonc.js';
import { type Arc, addArc } from '../flight/arcs.js';
import { addLinks, attachArcsToChains, expectFewLinks } from '../flight/chains.js';
import { factsOf } from '../flight/facts.js';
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
import { LateComers } from './late-comers.js';
import { ObjectList } from './object-list.js';
import type { Settings } from './options.js';
import type { Reader } from './reader.js';
import type { Song } from './song.js';
import { restrictCustomData } from './unlisted-mods.js';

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
    // An installed Noodle adds v3's lists of fakes to every map. Where it does not run, nothing marks them as fake.
    object.isFake &&= settings.runsNoodle;
    restrictCustomData(custom, settings);
    if (type === 'arc' || type === 'chain') {
      sliders.push(sliderOf(launcher, object, custom, site));
      return;
    }
    const index = objects.add(factsOf(launcher.grid, object, custom), custom.list, site);
    if (type === 'wall') addWall(launcher, index, object, custom);
    else addNote(launcher, index, object, custom, waiting);
  });

  const arcs = new Map<number, Arc>();
  const isNoodle = settings.requiresNoodle ?? customData.hasSeenNoodle;
  expectFewLinks(sliders);
  placeRows(
    launcher,
    waiting,
    sliders.flatMap(({ head, tail }) => [head, tail]),
    isNoodle,
  );
  attachArcsToChains(launcher, sliders);
  const { bodies, grid } = launcher;
  const lateComers = isNoodle ? new LateComers(launcher, objects, reader.report) : undefined;
  lateComers?.skipEach();
  for (const slider of sliders) {
    const { object, custom, site } = slider;
    const firstBody = bodies.count;
    if (object.type === 'chain') addLinks(launcher, objects, slider, isNoodle);
    else {
      const index = objects.add(factsOf(grid, object, custom), custom.list, site);
      arcs.set(index, addArc(launcher, index, slider, isNoodle));
    }
    lateComers?.skipSlider(slider, firstBody);
  }
  return { objects, launcher, customData, arcs };
}

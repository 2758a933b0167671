// A chain's links: notes of their own along a curve from its head, which is an ordinary note of the map.
import * as layout from '../../../assembly/beatmap/layout.js';
import { KinevoxError } from '../../core/errors.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import { type ObjectList, pathOf } from '../load/object-list.js';
import { lastAtOrBefore } from '../timing/search.js';
import { factsOf } from './facts.js';
import { arrowOf, degreesOf, floorOf } from './grid.js';
import type { Launcher } from './launcher.js';
import { leapFlags, setLeap } from './leap.js';
import { placeOf, ROW_SECONDS } from './rows.js';
import { moved, peaksOf, type Slider } from './slider.js';

/** A few bytes of a file can ask for any number of links, and each costs as much as a note. */
const MAX_LINKS = 200_000;
/** The game takes a smaller one for none. */
const MIN_SQUISH = 0.001;
/** A shorter tangent is rounding noise. */
const MIN_TANGENT = 1e-9;

/** @throws KinevoxError `too-many-items` if the chains have more than MAX_LINKS links. */
export function expectFewLinks(sliders: readonly Slider[]): void {
  let links = 0;
  for (const { object, site } of sliders) {
    links += Math.max(object.slices - 1, 0);
    if (links <= MAX_LINKS) continue;
    const path = pathOf(site.list, site.index);
    throw new KinevoxError(
      'too-many-items',
      `With ${path}, the chains have more than the limit of ${MAX_LINKS} links`,
      { path },
    );
  }
}

function startLayerOf({ custom, head }: Slider): number {
  return custom.disablesGravity ? head.layer : (head.startLayer ?? head.layer);
}

/** An arc's head that has no note sits on a chain's last link, if that is in its row and place. */
export function attachArcsToChains({ jumps }: Launcher, sliders: readonly Slider[]): void {
  const slack = ROW_SECONDS / jumps.secondsPerTick;
  const tailClockOf = ({ tail }: Slider) => tail.clock;
  const chainsByPlace = new Map<string, Slider[]>();
  const chains = sliders.filter(({ tail }) => tail.role === 'chainTail').sort((a, b) => a.tail.clock - b.tail.clock);
  for (const chain of chains) {
    if (!chainsByPlace.get(placeOf(chain.tail))?.push(chain)) chainsByPlace.set(placeOf(chain.tail), [chain]);
  }
  for (const { head } of chains.length > 0 ? sliders : []) {
    if (head.role !== 'arcHead' || head.startLayer !== undefined) continue;
    const there = chainsByPlace.get(placeOf(head)) ?? [];
    const chain = there[lastAtOrBefore(there, tailClockOf, head.clock + slack)];
    if (chain !== undefined && head.clock - chain.tail.clock <= slack) head.startLayer = startLayerOf(chain);
  }
}

export function addLinks(launcher: Launcher, objects: ObjectList, chain: Slider, isNoodle: boolean): void {
  const { grid, bodies, song } = launcher;
  const { object, custom, head, tail } = chain;
  const [from, to] = peaksOf(launcher, chain, isNoodle);
  // A dot's angle is that of an arrow that points down.
  const control = moved(from, arrowOf(grid.angle(object.direction)), Math.hypot(to[0] - from[0], to[1] - from[1]) / 2);
  const startY = floorOf(startLayerOf(chain));
  const facts = factsOf(grid, object, custom);
  for (let link = 1; link < object.slices; link++) {
    const share = link / (object.slices - 1);
    const hit = head.clock + (tail.clock - head.clock) * share;
    const index = objects.add({ ...facts, beat: song.tempo.beatAt(hit) }, custom.list, chain.site);
    const body = launcher.add(index, object, custom, leapFlags(launcher, custom, false), launcher.saberColor(object));
    launcher.launch(body, custom, hit, 0);
    launcher.scale(body, undefined);
    bodies.setFloat(body, layout.RECORD_KIND, INSTANCE_KINDS.chainLink);

    // De Casteljau's two points: the link lies between them, and the tangent runs through them.
    const along = share * (object.squish < MIN_SQUISH ? 1 : object.squish);
    const near = [0, 1].map((axis) => from[axis] + (control[axis] - from[axis]) * along);
    const [dx, dy] = [0, 1].map((axis) => control[axis] + (to[axis] - control[axis]) * along - near[axis]);
    const x = near[0] + dx * along;
    const degrees = Math.hypot(dx, dy) < MIN_TANGENT ? grid.angle(object.direction) : degreesOf(dx, dy);
    setLeap(launcher, body, { startX: x, startY, x, y: near[1] + dy * along, flipSide: 0, degrees, wobbles: false });
  }
}

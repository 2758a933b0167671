// Noodle spawns nothing that lies before the song, or whose time is over by its spawn. An editor's view still shows it.
import { RECORD_DURATION } from '../../../assembly/beatmap/layout.js';
import type { Launcher } from '../flight/launcher.js';
import type { Slider } from '../flight/slider.js';
import type { ObjectList } from './object-list.js';
import type { Report } from './report.js';

export class LateComers {
  constructor(
    readonly launcher: Launcher,
    readonly objects: ObjectList,
    readonly report: Report,
  ) {}

  /** Judges each body that there is so far by itself. */
  skipEach(): void {
    const { bodies } = this.launcher;
    for (let body = 0; body < bodies.count; body++) {
      const hit = bodies.hitOf(body);
      this.#judge(body, body + 1, hit, hit + bodies.float(body, RECORD_DURATION), bodies.spawns[body]);
    }
  }

  /** A slider's bodies, which are those from `first` on, come or stay away together. */
  skipSlider({ head, tail }: Slider, first: number): void {
    const { bodies } = this.launcher;
    if (first === bodies.count) return;
    const lead = bodies.hitOf(first) - bodies.spawns[first];
    this.#judge(first, bodies.count, head.clock, tail.clock, head.clock - lead);
  }

  #judge(first: number, end: number, start: number, finish: number, spawn: number): void {
    const { bodies, jumps, settings } = this.launcher;
    // Without a BPM nobody knows when an object spawns.
    const isOver = settings.bpm !== undefined && finish <= spawn + jumps.floorTime - jumps.gameFloorTime;
    if (start >= 0 && !isOver) return;
    const { beat, path } = this.objects.placeOf(bodies.objectOf(first));
    const cause = start < 0 ? 'lies before the start of the song' : 'ends before it would appear';
    this.report.beat = beat;
    this.report.warn('never-spawns', path, `Noodle Extensions leaves out an object that ${cause}`);
    this.report.beat = undefined;
    for (let body = first; body < end && settings.isGame; body++) bodies.ends[body] = bodies.spawns[body];
  }
}

import { askBeforeLosing, element, setText } from '../shell/dom.js';
import type { Debris } from './debris.js';
import type { Lamps } from './lamps.js';
import type { Stage } from './stage.js';
import type { Viewpoint } from './viewpoint.js';

/** A stage as the user left it. */
export interface Visit {
  stage: Stage;
  debris: Debris;
  lamps: Lamps;
  view: Viewpoint;
}

export interface SceneEntry {
  title: string;
  build(): Stage | Promise<Stage>;
  /** Held while the scene is shown, and for good once it is edited. Other scenes are built anew. */
  visit?: Visit;
  /** Absent until it is edited. */
  state?: 'unsaved' | 'saved';
}

/** The terrain and the files that were opened. Going from one to another loses no edit. */
export class SceneList {
  current: SceneEntry;
  readonly #select = element<HTMLSelectElement>('scene');
  #entries: SceneEntry[];

  constructor(first: SceneEntry, pick: (entry: SceneEntry) => void) {
    this.current = first;
    this.#entries = [first];
    this.#select.onchange = () => pick(this.#entries[this.#select.selectedIndex]);
    askBeforeLosing(() => this.#entries.some(({ state }) => state === 'unsaved'));
    this.refresh();
  }

  /** A file that is opened again takes the place of its earlier self, unless that was edited. */
  add(entries: SceneEntry[]): void {
    const titles = new Set(entries.map(({ title }) => title));
    this.#entries = [...this.#entries.filter(({ title, state }) => state || !titles.has(title)), ...entries];
    this.refresh();
  }

  enter(entry: SceneEntry, visit: Visit): void {
    if (!this.current.state) this.current.visit = undefined;
    this.current = Object.assign(entry, { visit });
    this.refresh();
  }

  markEdited(): void {
    this.current.state = 'unsaved';
    // Keeps the panel, and so Save, on a page that has lost its graphics device.
    element('world').classList.add('edited');
    this.refresh();
  }

  markSaved(entry: SceneEntry): void {
    entry.state &&= 'saved';
    this.refresh();
  }

  refresh(): void {
    const counts = new Map<string, number>();
    const options = this.#entries.map(({ title, state }) => {
      const count = (counts.get(title) ?? 0) + 1;
      counts.set(title, count);
      return new Option(`${title}${count > 1 ? ` #${count}` : ''}${state ? ` (${state})` : ''}`);
    });
    this.#select.replaceChildren(...options);
    this.#select.selectedIndex = this.#entries.indexOf(this.current);
    element('scene-field').hidden = options.length === 1;
    setText('world-title', this.current.title);
  }
}

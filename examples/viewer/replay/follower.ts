import type { Replay, ReplayEntities } from 'kinevox/minecraft';
import { element } from '../shell/dom.js';

const NOBODY = '';
/** Whoever comes first among the entities: the recording player, whose id changes with each server that is joined. */
const RECORDER = 'recorder';

/** Whom the camera follows, and the list from which that is chosen. A player is kept by uuid, since ids change. */
export class Follower {
  readonly #list = element<HTMLSelectElement>('replay-follow');
  #listed = '';

  reset(): void {
    this.#list.replaceChildren(new Option('', RECORDER));
    this.#listed = '';
  }

  release(): void {
    this.#list.value = NOBODY;
  }

  choose(replay: Replay, entityId: number): void {
    const player = replay.players().find((each) => each.entityId === entityId);
    const value = player?.uuid ?? String(entityId);
    this.#list.add(new Option(player?.name ?? `Entity ${entityId}`, value, true, true), 0);
    this.#listed = '';
  }

  /** Brings the list up to date, and returns the row of the followed entity, or -1. */
  update(replay: Replay, { entityId, count }: ReplayEntities): number {
    const players = replay.players().sort((a, b) => a.name.localeCompare(b.name));
    const { value, selectedOptions } = this.#list;
    const labels = new Map([
      [NOBODY, 'Nobody'],
      [RECORDER, 'The recorder'],
    ]);
    for (const { uuid, name } of players) labels.set(uuid, name);
    // Someone who has left stays chosen, and is followed again on returning.
    if (!labels.has(value)) labels.set(value, selectedOptions[0].text);
    const listed = JSON.stringify([...labels]);
    if (listed !== this.#listed) {
      this.#list.replaceChildren(...Array.from(labels, ([key, label]) => new Option(label, key, false, key === value)));
      this.#listed = listed;
    }
    if (value === RECORDER) return count > 0 ? 0 : -1;
    const id = players.find(({ uuid }) => uuid === value)?.entityId;
    return entityId.findIndex((each) => each === id || String(each) === value);
  }
}

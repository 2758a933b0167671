// The player that an entity id stands for at a place in the stream. A server gives an id out again in a new world.
import type { Player } from '../../../packets/index.js';
import type { Batch } from './capture.js';

/** The oldest are forgotten past this, so that memory does not grow with the file. */
const MAX_PLAYERS = 1_000_000;

interface Change {
  frameStart: number;
  player: Player | undefined;
}

export class Names {
  /** Before the current batch. A player stays after it has gone, since its arrow can still hit. */
  readonly #before = new Map<number, Player>();
  /** Within it, by entity id, in stream order. */
  readonly #changes = new Map<number, Change[]>();

  /** Hands the batches on. The rows of each can be looked up until the next is taken. */
  async *watch(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      this.#enter(batch);
      yield batch;
    }
  }

  #enter({ newPlayers = [], spawns, frameStart }: Batch): void {
    for (const [entityId, changes] of this.#changes) {
      const { player } = changes[changes.length - 1];
      this.#before.delete(entityId);
      if (player !== undefined) this.#before.set(entityId, player);
    }
    for (const entityId of this.#before.keys()) {
      if (this.#before.size <= MAX_PLAYERS) break;
      this.#before.delete(entityId);
    }
    this.#changes.clear();
    const ids = new Set(newPlayers.map(({ entityId }) => entityId));
    for (const [i, entityId] of spawns.entityId.entries()) {
      if (ids.has(entityId) || this.#before.has(entityId)) this.#add(entityId, frameStart[spawns.row[i]], undefined);
    }
    for (const player of newPlayers) this.#add(player.entityId, player.frameStart, player);
    // The sort is stable, so a player follows its own spawn.
    for (const changes of this.#changes.values()) changes.sort((a, b) => a.frameStart - b.frameStart);
  }

  playerAt(entityId: number, frameStart: number): Player | undefined {
    const change = this.#changes.get(entityId)?.findLast((each) => each.frameStart <= frameStart);
    return change === undefined ? this.#before.get(entityId) : change.player;
  }

  #add(entityId: number, frameStart: number, player: Player | undefined): void {
    const changes = this.#changes.get(entityId) ?? [];
    changes.push({ frameStart, player });
    this.#changes.set(entityId, changes);
  }
}

// The entities of a whole recording, from a tracking reader's moves.
import { MoveCause, type ReplayMoves, type TrackedReplayBatch } from '../../packets/index.js';
import type { Dialect } from '../packets/protocols.js';
import { type Body, bodiesOf, PLAYER, UNKNOWN } from '../tables/entity-types.js';
import { Life } from './life.js';
import { Lifetimes } from './lifetimes.js';
import type { Budget } from './series.js';

/** The player's id until a Login packet tells it. */
const UNKNOWN_ID = -1;

/** Something other than a move that happens at a place in the recording. */
interface Happening {
  frameStart: number;
  apply(): void;
}

export class EntityHistory {
  readonly #lives = new Lifetimes<Life>();
  readonly #alive = new Map<number, Life>();
  readonly #bodies: Body[];
  #selfId = UNKNOWN_ID;
  #ownProfile: Life['player'];
  /** Of the latest packet. */
  time = 0;

  constructor(
    private readonly dialect: Dialect,
    private readonly budget: Budget,
  ) {
    this.#bodies = bodiesOf(dialect.number);
  }

  add(batch: TrackedReplayBatch): void {
    const { moves } = batch;
    let row = 0;
    for (const { frameStart, apply } of this.#happeningsIn(batch)) {
      for (; row < moves.count && moves.frameStart[row] <= frameStart; row++) this.#move(moves, row);
      apply();
    }
    for (; row < moves.count; row++) this.#move(moves, row);
  }

  /** The player first. */
  at(time: number): Life[] {
    return this.#lives.aliveAt(time).sort((a, b) => Number(b.isSelf) - Number(a.isSelf));
  }

  /** No move says that the player has come or gone, so that is taken from the packets themselves. */
  #happeningsIn({ selected, newPlayers }: TrackedReplayBatch): Happening[] {
    const { login, startConfiguration } = this.dialect;
    const happenings: Happening[] = [];
    for (let row = 0; row < selected.count; row++) {
      const id = selected.id[row];
      if (selected.state[row] !== 'play' || (id !== login && id !== startConfiguration)) continue;
      const apply = () => {
        this.#advance(selected.timeMs[row]);
        this.#end(this.#selfId);
        if (id !== login) return;
        const packet = selected.packet(row);
        // The tracker has checked it. The id of Login takes one byte.
        this.#selfId = new DataView(packet.buffer, packet.byteOffset).getInt32(1);
        this.#begin(this.#selfId, -1).velocity.set(this.time, [0, 0, 0], 0);
      };
      happenings.push({ frameStart: selected.frameStart[row], apply });
    }
    for (const { frameStart, entityId, uuid, name } of newPlayers) {
      const apply = () => {
        const life = this.#alive.get(entityId);
        if (life?.isSelf) life.player = this.#ownProfile ??= { uuid, name };
        else if (life !== undefined) life.player = { uuid, name };
      };
      happenings.push({ frameStart, apply });
    }
    return happenings.sort((a, b) => a.frameStart - b.frameStart);
  }

  #move(moves: ReplayMoves, row: number): void {
    const [entityId, cause] = [moves.entityId[row], moves.cause[row]];
    this.#advance(moves.timeMs[row]);
    if (cause === MoveCause.remove || cause === MoveCause.spawn) this.#end(entityId);
    if (cause === MoveCause.remove || cause === MoveCause.vehicle) return;
    const life = this.#alive.get(entityId) ?? this.#begin(entityId, moves.type[row]);
    life.follow(this.time, moves, row);
  }

  /** A recording's clock may step back. */
  #advance(time: number): void {
    this.time = Math.max(this.time, time);
  }

  #begin(entityId: number, type: number): Life {
    const isSelf = entityId === this.#selfId;
    const life = new Life(
      this.time,
      entityId,
      type,
      isSelf ? PLAYER : (this.#bodies[type] ?? UNKNOWN),
      isSelf,
      this.budget,
    );
    if (isSelf) life.player = this.#ownProfile;
    this.#lives.begin(life);
    this.#alive.set(entityId, life);
    return life;
  }

  #end(entityId: number): void {
    const life = this.#alive.get(entityId);
    if (life !== undefined) life.end = this.time;
    this.#alive.delete(entityId);
  }
}

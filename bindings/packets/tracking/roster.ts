// Which entities are players. The server sends a name with a UUID, and later spawns an entity with that UUID.
import {
  CELL_DETAILS,
  CELL_PROFILES,
  DETAIL_ENTITY_ID,
  DETAIL_ROW,
  DETAIL_UUID,
  ROW_FRAME_START,
  ROW_TIME,
} from '../../../assembly/packets/layout.js';
import * as layout from '../../../assembly/packets/tracking/layout.js';
import type { Heap } from '../../core/heap.js';
import type { NewPlayer, Player } from './players.js';
import type { World } from './world.js';

export const MAX_NAMES = 100_000;
/** Players whose entities are gone are looked for whenever their number may have doubled, and grown by this much. */
const PRUNING_SLACK = 1024;
const NOBODY_NEW: readonly NewPlayer[] = /* @__PURE__ */ Object.freeze([]);

let decoder: TextDecoder | undefined;

/** The UUID at a word's address as eight characters, which is quicker to make than its text. Every spawn needs one. */
function keyAt({ u32 }: Heap, address: number): string {
  const at = address >> 2;
  const [a, b, c, d] = [u32[at], u32[at + 1], u32[at + 2], u32[at + 3]];
  return String.fromCharCode(a, a >>> 16, b, b >>> 16, c, c >>> 16, d, d >>> 16);
}

function uuidAt({ u8 }: Heap, address: number): string {
  const hex = Array.from(u8.subarray(address, address + 16), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function nameIn({ u8 }: Heap, record: number): string {
  const start = record + layout.PROFILE_NAME;
  decoder ??= new TextDecoder('utf-8', { ignoreBOM: true });
  return decoder.decode(u8.subarray(start, start + u8[record + layout.PROFILE_NAME_BYTES]));
}

export class Roster {
  readonly #world: World;
  readonly #hasTimes: boolean;
  /** By the key of a UUID. */
  readonly #names = new Map<string, string>();
  /** By entity id. The kernel does not report removals, so some of these are gone. */
  #spawned = new Map<number, Player>();
  #pruneAt = PRUNING_SLACK;
  #own: Omit<Player, 'entityId'> | undefined;
  #new: NewPlayer[] | undefined;

  constructor(world: World, hasTimes: boolean) {
    this.#world = world;
    this.#hasTimes = hasTimes;
  }

  /**
   * Takes the spawns and the changes of profiles that a scan has found, in stream order. The batch had `rowsBefore`.
   * Returns whether there was room for every name.
   */
  read(heap: Heap, rowsBefore: number): boolean {
    let hadRoom = true;
    const end = layout.PROFILES + heap.i32[CELL_PROFILES / 4] * layout.PROFILE_BYTES;
    let spawn = 0;
    for (let record = layout.PROFILES; record < end; record += layout.PROFILE_BYTES) {
      const spawnsBefore = heap.u32[(record + layout.PROFILE_SPAWNS) >> 2] >>> 16;
      for (; spawn < spawnsBefore; spawn++) this.#readSpawn(heap, spawn, rowsBefore);
      if (heap.u8[record + layout.PROFILE_CHANGE] !== layout.CHANGE_ADD) this.#readChange(heap, record);
      else if (!this.#addName(heap, record)) hadRoom = false;
    }
    if (this.#names.size + this.#spawned.size === 0) return hadRoom;
    for (; spawn < heap.i32[CELL_DETAILS / 4]; spawn++) this.#readSpawn(heap, spawn, rowsBefore);
    return hadRoom;
  }

  /** Those since the last call. It must not be called during a scan. */
  takeNew(): readonly NewPlayer[] {
    const players = this.#new ?? NOBODY_NEW;
    this.#new = undefined;
    if (this.#spawned.size > this.#pruneAt) this.#prune();
    return players;
  }

  players(selfId: number | undefined): Player[] {
    this.#prune();
    const others = [...this.#spawned.values()].filter(({ entityId }) => entityId !== selfId);
    const own = selfId === undefined ? undefined : (this.#own ?? this.#spawned.get(selfId));
    return [
      ...(own === undefined ? [] : [{ entityId: selfId as number, ...own }]),
      ...others.map((player) => ({ ...player })),
    ];
  }

  #prune(): void {
    if (this.#spawned.size === 0) return;
    const { entityId, type } = this.#world.entities();
    // One without a type did not come from a spawn, and only has the id that a player had.
    const live = new Set(entityId.filter((_, i) => type[i] !== -1));
    this.#spawned = new Map([...this.#spawned].filter(([id]) => live.has(id)));
    this.#pruneAt = 2 * this.#spawned.size + PRUNING_SLACK;
  }

  /** As in the client, the first name holds. Returns whether the UUID has one now. */
  #addName(heap: Heap, record: number): boolean {
    const key = keyAt(heap, record + layout.PROFILE_UUID);
    if (!this.#names.has(key) && this.#names.size < MAX_NAMES) this.#names.set(key, nameIn(heap, record));
    return this.#names.has(key);
  }

  #readChange(heap: Heap, record: number): void {
    const change = heap.u8[record + layout.PROFILE_CHANGE];
    const uuid = record + layout.PROFILE_UUID;
    if (change === layout.CHANGE_REMOVE) this.#names.delete(keyAt(heap, uuid));
    else if (change === layout.CHANGE_REMOVE_ALL) this.#names.clear();
    else if (change === layout.CHANGE_OWN_PROFILE) this.#own = { uuid: uuidAt(heap, uuid), name: nameIn(heap, record) };
    else if (this.#own !== undefined) {
      const player = { entityId: heap.i32[uuid / 4], ...this.#own };
      this.#announce(
        player,
        heap.f64[(record + layout.PROFILE_FRAME_START) / 8],
        heap.i32[(record + layout.PROFILE_TIME) / 4],
      );
    }
  }

  #readSpawn(heap: Heap, spawn: number, rowsBefore: number): void {
    const entityId = heap.i32[DETAIL_ENTITY_ID / 4 + spawn];
    const uuid = DETAIL_UUID + 16 * spawn;
    const name = this.#names.get(keyAt(heap, uuid));
    this.#spawned.delete(entityId);
    if (name === undefined) return;
    const player = { entityId, uuid: uuidAt(heap, uuid), name };
    const row = heap.i32[DETAIL_ROW / 4 + spawn] - rowsBefore;
    this.#spawned.set(entityId, player);
    this.#announce(player, heap.f64[ROW_FRAME_START / 8 + row], heap.i32[ROW_TIME / 4 + row]);
  }

  #announce(player: Player, frameStart: number, timeMs: number): void {
    this.#new ??= [];
    this.#new.push({ ...player, frameStart, ...(this.#hasTimes && { timeMs }) });
  }
}

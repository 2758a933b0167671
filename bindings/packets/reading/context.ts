import * as layout from '../../../assembly/packets/layout.js';
import * as roles from '../../../assembly/packets/roles.js';
import { FIRST_WITH_TELEPORT_FLAGS } from '../../../assembly/packets/tracking/layout.js';
import type { Heap } from '../../core/heap.js';
import { CLIENTBOUND_MOVEMENT, SERVERBOUND_MOVEMENT } from '../protocols/movement.js';
import { type Dialect, VELOCITY_IDS } from '../protocols/protocol.js';
import { type PacketSelection, selectionBits } from '../selecting/selection.js';

const cellOf = (address: number) => (address - layout.CONTEXT) >> 2;

const BUNDLE_DELIMITER_ID = 0;
const UNKNOWN_SELF = -1;

function isNeeded(role: number, job: number, movementLayout: number): boolean {
  if (job === layout.JOB_TRACK) return true;
  if (job === layout.JOB_READ) return false;
  const isTeleport = role === roles.ROLE_TELEPORT || role === roles.ROLE_OWN_POSITION;
  return role === roles.ROLE_EXPLOSION || (isTeleport && movementLayout >= FIRST_WITH_TELEPORT_FLAGS);
}

/** By id. A later entry replaces an earlier one. */
function rolesOf(
  { number, table }: Dialect,
  { serverbound, job, readsVectors }: Context,
): Map<number | undefined, number> {
  const byId = new Map<number | undefined, number>();
  const { movement } = table;
  if (movement !== undefined) byId.set(BUNDLE_DELIMITER_ID, roles.ROLE_DELIMITER);
  if (number !== undefined && !serverbound) {
    for (const [i, id] of VELOCITY_IDS.entries()) byId.set(id, roles.ROLE_LOOKALIKE + i);
  }
  for (const [name, role] of serverbound ? SERVERBOUND_MOVEMENT : CLIENTBOUND_MOVEMENT) {
    if (movement === undefined) break;
    if (role === roles.ROLE_LOGIN || (readsVectors && isNeeded(role, job, movement.layout)))
      byId.set(movement[name], role);
  }
  if (serverbound && job !== layout.JOB_REWRITE) byId.set(table.interact, roles.ROLE_INTERACT);
  if (!serverbound && readsVectors)
    byId.set(table.setEntityVelocity, roles.ROLE_VELOCITY).set(table.spawnEntity, roles.ROLE_SPAWN);
  return byId.set(serverbound ? table.configurationAcknowledged : table.startConfiguration, roles.ROLE_END_OF_STATE);
}

/** All that the kernel knows of one reader, as assembly/packets/layout.ts lays it out. */
export class Context {
  /** Undefined while it is still to come from the handshake. */
  dialect: Dialect | undefined;
  readonly #cells = new Int32Array(cellOf(layout.CONTEXT_END));

  constructor(
    readonly job: number,
    readonly serverbound: boolean,
    state: number,
    threshold: number,
    /** False for a rewriter that edits none. */
    readonly readsVectors = true,
  ) {
    this.#cells[cellOf(layout.CELL_JOB)] = job;
    this.#cells[cellOf(layout.CELL_SERVERBOUND)] = Number(serverbound);
    this.state = state;
    this.threshold = threshold;
    this.selfId = undefined;
  }

  get state(): number {
    return this.#cells[cellOf(layout.CELL_STATE)];
  }

  set state(state: number) {
    this.#cells[cellOf(layout.CELL_STATE)] = state;
  }

  get threshold(): number {
    return this.#cells[cellOf(layout.CELL_THRESHOLD)];
  }

  set threshold(threshold: number) {
    this.#cells[cellOf(layout.CELL_THRESHOLD)] = threshold;
  }

  get selfId(): number | undefined {
    return this.#cells[cellOf(layout.CELL_KNOWS_SELF)] ? this.#cells[cellOf(layout.CELL_SELF_ID)] : undefined;
  }

  set selfId(id: number | undefined) {
    this.#cells[cellOf(layout.CELL_KNOWS_SELF)] = Number(id !== undefined);
    this.#cells[cellOf(layout.CELL_SELF_ID)] = id ?? UNKNOWN_SELF;
  }

  get strays(): number {
    return this.#cells[cellOf(layout.CELL_STRAYS)];
  }

  /** How many packets had this one of `VELOCITY_IDS`, as far as they are counted. 0 unless all had a velocity's form. */
  lookalikes(id: number): number {
    const shift = VELOCITY_IDS.indexOf(id) * layout.LOOKALIKE_BITS;
    return (
      ((this.#cells[cellOf(layout.CELL_LOOKALIKES)] >> shift) & layout.LOOKALIKE_REFUTED) % layout.LOOKALIKE_REFUTED
    );
  }

  /** The time of the last record that was read, or of the one before it. */
  recordTime(isLast: boolean): number {
    return this.#cells[cellOf(isLast ? layout.CELL_LAST_TIME : layout.CELL_TIME_BEFORE)];
  }

  get framing(): number {
    return this.#cells[cellOf(layout.CELL_FRAMING)];
  }

  setFraming(framing: number, bareBytes = 0): void {
    this.#cells[cellOf(layout.CELL_FRAMING)] = framing;
    this.#cells[cellOf(layout.CELL_BARE_BYTES)] = bareBytes;
  }

  setWorld(address: number): void {
    this.#cells[cellOf(layout.CELL_WORLD)] = address;
  }

  /** Called once. */
  setDialect(dialect: Dialect): void {
    const { table } = dialect;
    if (this.job === layout.JOB_TRACK && table.movement === undefined) {
      throw new RangeError('protocol.movement must be a table of ids to track entities, got undefined');
    }
    this.dialect = dialect;
    const isOld = this.serverbound ? table.interactFormat === 'action' : table.velocityFormat === 'i16';
    this.#cells[cellOf(layout.CELL_OLD_LAYOUT)] = Number(isOld);
    this.#cells[cellOf(layout.CELL_MOVEMENT_LAYOUT)] = table.movement?.layout ?? 0;
    const byFirstByte = this.#roles().fill(roles.ROLE_LONG_ID, 0x80);
    let longId = cellOf(layout.LONG_IDS);
    for (const [id, role] of rolesOf(dialect, this)) {
      if (id === undefined) continue;
      if (id < 0x80) byFirstByte[id] = role;
      else this.#cells[longId++] = 256 * id + role;
    }
    this.#markSelected();
  }

  /** Called once. */
  select(selection: PacketSelection): void {
    this.#selectedIds().set(selectionBits(selection));
    this.#markSelected();
  }

  /** Once the stream has proved its framing, the walks need not stop at bundle delimiters. */
  stopWatchingDelimiters(): void {
    this.#skip([BUNDLE_DELIMITER_ID], roles.ROLE_DELIMITER);
  }

  /** The same for its protocol, and the ids of other protocols' velocities. */
  stopWatchingLookalikes(): void {
    this.#skip(VELOCITY_IDS, roles.ROLE_LOOKALIKE);
  }

  send(heap: Heap): void {
    heap.i32.set(this.#cells, layout.CONTEXT / 4);
  }

  /** Takes back what a scan may have changed. */
  fetch({ i32 }: Heap): void {
    for (let cell = 0; cell < layout.CHANGING_CELLS; cell++) this.#cells[cell] = i32[layout.CONTEXT / 4 + cell];
  }

  #skip(ids: readonly number[], firstRole: number): void {
    const byFirstByte = this.#roles();
    for (const id of ids)
      if ((byFirstByte[id] & ~roles.SELECTED_BIT) >= firstRole) byFirstByte[id] &= roles.SELECTED_BIT;
  }

  /** The walks stop at a longer id as it is. */
  #markSelected(): void {
    const [byFirstByte, inPlay] = [this.#roles(), this.#selectedIds().subarray(layout.SELECTABLE_IDS / 8)];
    for (let id = 0; id < 0x80; id++) if ((inPlay[id >> 3] >> (id & 7)) & 1) byFirstByte[id] |= roles.SELECTED_BIT;
  }

  #selectedIds(): Uint8Array {
    return new Uint8Array(this.#cells.buffer, layout.SELECTED_IDS - layout.CONTEXT);
  }

  #roles(): Uint8Array {
    return new Uint8Array(this.#cells.buffer, layout.ROLES - layout.CONTEXT, 256);
  }
}

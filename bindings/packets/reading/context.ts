import * as layout from '../../../assembly/packets/layout.js';
import * as roles from '../../../assembly/packets/roles.js';
import { FIRST_WITH_TELEPORT_FLAGS } from '../../../assembly/packets/tracking/layout.js';
import type { Heap } from '../../core/heap.js';
import { CLIENTBOUND_MOVEMENT, SERVERBOUND_MOVEMENT } from '../protocols/movement.js';
import { type Dialect, VELOCITY_IDS } from '../protocols/protocol.js';

const cellOf = (address: number) => (address - layout.CONTEXT) >> 2;

const BUNDLE_DELIMITER_ID = 0;
const UNKNOWN_SELF = -1;

function isNeeded(role: number, job: number, movementLayout: number): boolean {
  if (job === layout.JOB_TRACK || role === roles.ROLE_LOGIN) return true;
  if (job === layout.JOB_READ) return false;
  const isTeleport = role === roles.ROLE_TELEPORT || role === roles.ROLE_OWN_POSITION;
  return role === roles.ROLE_EXPLOSION || (isTeleport && movementLayout >= FIRST_WITH_TELEPORT_FLAGS);
}

/** By id. A later entry replaces an earlier one. */
function rolesOf({ number, table }: Dialect, serverbound: boolean, job: number): Map<number | undefined, number> {
  const byId = new Map<number | undefined, number>();
  const { movement } = table;
  if (movement !== undefined && !serverbound) byId.set(BUNDLE_DELIMITER_ID, roles.ROLE_DELIMITER);
  for (const [i, id] of VELOCITY_IDS.entries()) {
    // The next id is that of Set Equipment, which often has the same form.
    if (number !== undefined && !serverbound && id - 1 !== table.setEntityVelocity)
      byId.set(id, roles.ROLE_LOOKALIKE + i);
  }
  for (const [name, role] of serverbound ? SERVERBOUND_MOVEMENT : CLIENTBOUND_MOVEMENT) {
    if (movement !== undefined && isNeeded(role, job, movement.layout)) byId.set(movement[name], role);
  }
  if (!serverbound) byId.set(table.setEntityVelocity, roles.ROLE_VELOCITY).set(table.spawnEntity, roles.ROLE_SPAWN);
  else if (job !== layout.JOB_REWRITE) byId.set(table.interact, roles.ROLE_INTERACT);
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

  /** Another protocol's id of Set Entity Velocity, if several packets had it and all had that packet's form. */
  get lookalikeId(): number | undefined {
    const all = this.#cells[cellOf(layout.CELL_LOOKALIKES)];
    return VELOCITY_IDS.find(
      (_, i) => ((all >> (i * layout.LOOKALIKE_BITS)) & layout.LOOKALIKE_REFUTED) === layout.LOOKALIKE_TELLING,
    );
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
    for (const [id, role] of rolesOf(dialect, this.serverbound, this.job)) {
      if (id === undefined) continue;
      if (id < 0x80) byFirstByte[id] = role;
      else this.#cells[longId++] = 256 * id + role;
    }
  }

  /** Once the stream has proved readable, the walks need not stop at bundle delimiters and lookalikes. */
  stopWatching(): void {
    const byFirstByte = this.#roles();
    if (byFirstByte[BUNDLE_DELIMITER_ID] === roles.ROLE_DELIMITER) byFirstByte[BUNDLE_DELIMITER_ID] = roles.ROLE_SKIP;
    for (const id of VELOCITY_IDS) if (byFirstByte[id] >= roles.ROLE_LOOKALIKE) byFirstByte[id] = roles.ROLE_SKIP;
  }

  send(heap: Heap): void {
    heap.i32.set(this.#cells, layout.CONTEXT / 4);
  }

  /** Takes back what a scan may have changed. */
  fetch({ i32 }: Heap): void {
    for (let cell = 0; cell < layout.CHANGING_CELLS; cell++) this.#cells[cell] = i32[layout.CONTEXT / 4 + cell];
  }

  #roles(): Uint8Array {
    return new Uint8Array(this.#cells.buffer, layout.ROLES - layout.CONTEXT, 256);
  }
}

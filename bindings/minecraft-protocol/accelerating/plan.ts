// Decides which packets to take over. Layouts and field names change with the game, with minecraft-data and with
// `customPackets`, so no table says it: a shape is used where the client's own parser reads a sample the same way.
import { isDeepStrictEqual } from 'node:util';
import * as layout from '../../../assembly/minecraft-protocol/layout.js';
import type { Schema } from '../client.js';
import { frameOf } from '../frames.js';
import { idOf } from '../schemas.js';
import { splitPiece } from './split.js';

export interface Plan {
  /** The shape of each packet id. */
  shapes: Uint8Array;
  /** The ids of the packets that may end in light. */
  lightIds: (number | undefined)[];
}

export const PLAIN_PLAN: Plan = { shapes: /* @__PURE__ */ new Uint8Array(layout.SHAPE_IDS), lightIds: [] };

const CANDIDATES: [name: string, shape: number, tailBytes: number][] = [
  ['rel_entity_move', layout.SHAPE_MOVE, 7],
  ['entity_move_look', layout.SHAPE_MOVE_AND_LOOK, 9],
  ['entity_look', layout.SHAPE_LOOK, 3],
  ['entity_head_rotation', layout.SHAPE_HEAD, 1],
  ['entity_velocity', layout.SHAPE_VELOCITY_STEPS, 6],
  ['entity_velocity', layout.SHAPE_VELOCITY_LPVEC3, 6],
  ['sync_entity_position', layout.SHAPE_SYNC, 57],
];

/** Every byte after the entity id differs from the others and has its top bit set, to show order and sign. */
function sampleOf(id: number, tailBytes: number): Buffer {
  return Buffer.of(id, 0xb9, 0x60, ...Array.from({ length: tailBytes }, (_, i) => 0x83 + 2 * i));
}

function readsAlike(schema: Schema, id: number, shape: number, tailBytes: number): boolean {
  const sample = sampleOf(id, tailBytes);
  const [ours] = splitPiece(frameOf(undefined, sample), 0, false, PLAIN_PLAN.shapes.with(id, shape)).frames;
  try {
    const theirs = schema.parsePacketBuffer('packet', sample);
    // The text also shows the order of the fields.
    return isDeepStrictEqual(ours, theirs) && JSON.stringify(ours) === JSON.stringify(theirs);
  } catch {
    return false;
  }
}

function makePlan(schema: Schema): Plan {
  const shapes = new Uint8Array(layout.SHAPE_IDS);
  for (const [name, shape, tailBytes] of CANDIDATES) {
    const id = idOf(schema, name);
    if (id !== undefined && id < layout.SHAPE_IDS && readsAlike(schema, id, shape, tailBytes)) shapes[id] = shape;
  }
  return { shapes, lightIds: [idOf(schema, 'map_chunk'), idOf(schema, 'update_light')] };
}

const plans = /* @__PURE__ */ new WeakMap<Schema, Plan>();

/** For the schema of a server's play packets. */
export function planFor(schema: Schema): Plan {
  const plan = plans.get(schema) ?? makePlan(schema);
  plans.set(schema, plan);
  return plan;
}

// Asks minecraft-protocol's compiled schemas for what they do not list.

import { readVarInt } from '../core/varint.js';
import type { Client, Schema } from './client.js';

/** Longer than any packet with the id 0 needs to be, when all its bytes are 0. */
const PROBE_BYTES = 64;

const idsBySchema = /* @__PURE__ */ new WeakMap<Schema, Map<string, number>>();

function probeId(schema: Schema, name: string): number | undefined {
  const probe = Buffer.alloc(PROBE_BYTES);
  try {
    schema.write({ name }, probe, 0, 'packet');
  } catch {
    // The id is written before the fields are found missing.
  }
  const id = readVarInt(probe, 0)?.value;
  // An unknown name is written as 0 too.
  if (id !== 0) return id;
  return schema.parsePacketBuffer('packet', probe.fill(0)).data.name === name ? 0 : undefined;
}

/** The id of the packet with that name, or undefined if the schema has none. */
export function idOf(schema: Schema, name: string): number | undefined {
  const ids = idsBySchema.get(schema) ?? new Map<string, number>();
  idsBySchema.set(schema, ids);
  const id = ids.get(name) ?? probeId(schema, name);
  if (id !== undefined) ids.set(name, id);
  return id;
}

/** The schemas of what a client receives and sends in a state, whichever state it is in. */
export function schemasOf(client: Client, state: string): { incoming: Schema; outgoing: Schema } {
  // `setSerializer` assigns to `this` and to its splitter, so a stand-in leaves the client as it was.
  const standIn: Client = Object.create(client, { splitter: { value: {} } });
  standIn.setSerializer(state);
  return { incoming: standIn.deserializer.proto, outgoing: standIn.serializer.proto };
}

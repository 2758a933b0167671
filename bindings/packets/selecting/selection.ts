import { SELECTABLE_IDS } from '../../../assembly/packets/layout.js';
import { expectChoice, expectInteger, expectObject, mustBe } from '../../core/arguments.js';

/** The states whose packets can be selected. */
export type SelectableState = 'configuration' | 'play';

/** Packet ids, from 0 to 255, by the state in which they count. They are those of the stream's protocol and direction. */
export interface PacketSelection {
  play?: readonly number[];
  configuration?: readonly number[];
}

/** In the order of the kernel's state numbers. */
export const SELECTABLE_STATES: readonly SelectableState[] = ['configuration', 'play'];

/** A bit for each id of each state, as the kernel takes them. */
export function selectionBits(selection: PacketSelection): Uint8Array {
  expectObject('select', selection);
  for (const key of Object.keys(selection)) expectChoice('a key of select', key, SELECTABLE_STATES);
  const bits = new Uint8Array((SELECTABLE_STATES.length * SELECTABLE_IDS) / 8);
  for (const [set, state] of SELECTABLE_STATES.entries()) {
    const ids = selection[state] ?? [];
    if (!Array.isArray(ids)) throw new TypeError(mustBe(`select.${state}`, 'an array of packet ids', ids));
    for (const [i, id] of ids.entries()) {
      expectInteger(`select.${state}[${i}]`, id, 0, SELECTABLE_IDS - 1);
      bits[(set * SELECTABLE_IDS + id) >> 3] |= 1 << (id & 7);
    }
  }
  return bits;
}

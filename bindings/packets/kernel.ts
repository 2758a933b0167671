import wasm from '../../build/packets.wasm';
import { defineKernel } from '../core/kernel.js';

/** Takes the address of each column, in the order of the kernel's parameters. */
type Writer = (
  out: number,
  packetId: number,
  threshold: number,
  isOldLayout: boolean,
  count: number,
  floatBytes: number,
  ...columns: number[]
) => number;

export interface Exports {
  scan(at: number, end: number, streamOffset: number, rowsBefore: number): number;
  resume(): number;
  resumeInflated(length: number): number;
  resumeSelected(): number;
  packColumns(from: number, end: number, slots: number, rows: number, to: number): number;
  extendAdler32(at: number, end: number, before: number): number;
  createWorld(address: number, capacity: number, seed: number): void;
  reindex(address: number, capacity: number): void;
  adoptSelf(): void;
  listEntities(first: number): number;
  offerEdits(): void;
  splice(firstRow: number, endRow: number, stop: number): number;
  writeDelimiter(out: number, threshold: number): number;
  writeVelocities: Writer;
  writeSpawns: Writer;
  writeInteractions: Writer;
}

export const kernel = /* @__PURE__ */ defineKernel<Exports>('packets', wasm);

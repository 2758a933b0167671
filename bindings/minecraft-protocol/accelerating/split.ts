// Turns the rows of the kernel into the objects that minecraft-protocol's parser would make.
import * as layout from '../../../assembly/minecraft-protocol/layout.js';
import { type Heap, stagingHeap } from '../../core/heap.js';
import { protodefLpVec3 } from '../../packets/index.js';
import type { Packet, Parsed } from '../client.js';
import { kernel, stagePiece } from '../kernel.js';

export interface Piece {
  /** For a hot packet its parsed form, and for any other frame its content. */
  frames: (Parsed | Buffer)[];
  /** The index after the last of them. */
  end: number;
  /** The length of the frame that starts there, or one of the kernel's NEXT values. */
  next: number;
}

let views: { i16: Int16Array; data: DataView } | undefined;

/** `tail` is the address of what follows the entity id. */
function packetOf(heap: Heap, row: number, shape: number, tail: number): Packet {
  views ??= { i16: new Int16Array(heap.buffer), data: new DataView(heap.buffer) };
  const { i16, data } = views;
  const entityId = heap.i32[(row + layout.ROW_ENTITY_ID) >> 2];
  const fields = (row + layout.ROW_FIELDS) >> 1;
  const dX = i16[fields + layout.FIELD_X];
  const dY = i16[fields + layout.FIELD_Y];
  const dZ = i16[fields + layout.FIELD_Z];
  const yaw = i16[fields + layout.FIELD_YAW] >> 8;
  const pitch = i16[fields + layout.FIELD_PITCH] >> 8;
  const onGround = i16[fields + layout.FIELD_GROUND] !== 0;
  switch (shape) {
    case layout.SHAPE_MOVE:
      return { name: 'rel_entity_move', params: { entityId, dX, dY, dZ, onGround } };
    case layout.SHAPE_MOVE_AND_LOOK:
      return { name: 'entity_move_look', params: { entityId, dX, dY, dZ, yaw, pitch, onGround } };
    case layout.SHAPE_LOOK:
      return { name: 'entity_look', params: { entityId, yaw, pitch, onGround } };
    case layout.SHAPE_HEAD:
      return { name: 'entity_head_rotation', params: { entityId, headYaw: yaw } };
    case layout.SHAPE_VELOCITY_STEPS:
      return { name: 'entity_velocity', params: { entityId, velocity: { x: dX, y: dY, z: dZ } } };
    case layout.SHAPE_VELOCITY_LPVEC3:
      return { name: 'entity_velocity', params: { entityId, velocity: protodefLpVec3[0](heap.u8, tail).value } };
    default:
      return { name: 'sync_entity_position', params: syncOf(entityId, data, tail) };
  }
}

function syncOf(entityId: number, data: DataView, at: number): Packet['params'] {
  return {
    entityId,
    x: data.getFloat64(at),
    y: data.getFloat64(at + 8),
    z: data.getFloat64(at + 16),
    dx: data.getFloat64(at + 24),
    dy: data.getFloat64(at + 32),
    dz: data.getFloat64(at + 40),
    yaw: data.getFloat32(at + 48),
    pitch: data.getFloat32(at + 52),
    onGround: data.getUint8(at + 56) !== 0,
  };
}

/**
 * The next whole frames of `bytes` from `start` on. `shapes` has the shape of each packet id. The result holds nothing
 * of the staging window, which the listeners of these packets may use.
 */
export function splitPiece(bytes: Buffer, start: number, isCompressed: boolean, shapes: Uint8Array): Piece {
  const heap = stagingHeap();
  const { i32 } = heap;
  heap.u8.set(shapes, layout.SHAPES);
  stagePiece(heap, bytes, start);
  const frames = new Array<Parsed | Buffer>(kernel(heap).split(bytes.length - start, isCompressed));
  for (let i = 0, row = layout.OUTPUT; i < frames.length; i++, row += layout.ROW_BYTES) {
    const end = i32[(row + layout.ROW_END) >> 2];
    const shape = i32[(row + layout.ROW_SHAPE) >> 2];
    const first = i32[(row + layout.ROW_START) >> 2];
    const buffer = bytes.subarray(start + first, start + end);
    if (shape === layout.SHAPE_NONE) frames[i] = buffer;
    else {
      const data = packetOf(heap, row, shape & 0xff, layout.INPUT + end - (shape >> 8));
      frames[i] = { data, metadata: { size: end - first }, buffer, fullBuffer: buffer };
    }
  }
  return { frames, end: start + i32[layout.CELL_CONSUMED >> 2], next: i32[layout.CELL_NEXT_FRAME >> 2] };
}

import { Arena, compileCurves, decodeLpVec3s, KinevoxError, loadBeatmap, PacketReader, VoxelScene } from 'kinevox';
import { type Crowd, compileTracks, Rig, type RigOptions } from 'kinevox/animation';
import { encodeLpVec3s } from 'kinevox/lpvec3';
import { readBlocks } from 'kinevox/minecraft';
import type { RawPointsVec3 } from 'kinevox/points';

const points: RawPointsVec3 = [[0, 0, 0, 0, 'easeOutExpo']];
export const bytes: Uint8Array<ArrayBuffer> = encodeLpVec3s(new Arena(64).f64(3));
export const doubles: Float64Array<ArrayBuffer> = decodeLpVec3s(bytes).values;
export const floats: Float32Array<ArrayBuffer> = decodeLpVec3s(bytes, { out: new Float32Array(4), stride: 4 }).values;
export const samples: Float32Array<ArrayBuffer> = compileCurves([{ kind: 'vec3', points }]).sampleAll(0);
const keys = { times: Float32Array.of(0), values: Float32Array.of(1) };
export const tracked: Float32Array<ArrayBuffer> = compileTracks([{ kind: 'linear', ...keys }]).sampleAll(0);
export const pose = (options: RigOptions, crowd: Crowd): Float32Array<ArrayBuffer> =>
  new Rig(options).pose(crowd, floats);
export const instances: Float32Array<ArrayBuffer> = loadBeatmap('{}').frame(0).instances;
export const occupancy: Uint32Array<ArrayBuffer> = new VoxelScene().buffers.occupancy;
export const count: number = new PacketReader({ protocol: '26.1' }).push(bytes).count;
export const states: Uint16Array<ArrayBuffer> = readBlocks(bytes, { protocol: 770 }).states;
export const codeOf = (error: unknown) => (error instanceof KinevoxError ? error.code : undefined);
// @ts-expect-error: Euler angles are Heck's, and a track has quaternions
compileTracks([{ kind: 'rotation', ...keys }]);
// @ts-expect-error: a stride is 3 or 4
encodeLpVec3s(doubles, { stride: 5 });

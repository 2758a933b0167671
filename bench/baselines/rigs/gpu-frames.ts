// Frames that end with a crowd's matrices on the GPU, by either way.
import type { Crowd, Rig } from 'kinevox/animation';
import type { GpuRig } from 'kinevox/gpu';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_MAP_READ } from '../../../bindings/gpu/flags.js';
import { finish } from '../../harness/timestamps.js';

/** Each frame reads its last `checkedBytes` back, which also shows that the device has finished. */
export function createGpuFrames(
  device: GPUDevice,
  rig: Rig,
  gpuRig: GpuRig,
  out: Float32Array<ArrayBuffer>,
  checkedBytes: number,
) {
  const readable = device.createBuffer({ size: checkedBytes, usage: BUFFER_COPY_DST | BUFFER_MAP_READ });
  const uploaded = device.createBuffer({ size: out.byteLength, usage: BUFFER_COPY_DST | BUFFER_COPY_SRC });
  return {
    poseOnGpu(crowd: Crowd): Promise<ArrayBuffer> {
      const encoder = device.createCommandEncoder();
      return finish(device, encoder, gpuRig.pose(crowd, encoder), out.byteLength, readable);
    },
    poseAndUpload(crowd: Crowd): Promise<ArrayBuffer> {
      device.queue.writeBuffer(uploaded, 0, rig.pose(crowd, out));
      return finish(device, device.createCommandEncoder(), uploaded, out.byteLength, readable);
    },
    destroy() {
      for (const resource of [readable, uploaded, gpuRig]) resource.destroy();
    },
  };
}

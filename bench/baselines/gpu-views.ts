// Casts prepared pictures of rays with the exported WGSL traversal, with its skipping on or off.
import { type GpuScene, TRAVERSAL_WGSL } from 'kinevox/gpu';
import type { Storage } from 'kinevox/voxel';

/** Cell, colour, grid, and last the steps. */
export const RESULT_WORDS = 6;
const TILE_SIDE = 8;

const SHADER = /* wgsl */ `
  override side: u32;
  @group(1) @binding(0) var<storage, read> rays: array<array<vec4f, 2>>;
  @group(1) @binding(1) var<storage, read_write> results: array<array<i32, ${RESULT_WORDS}>>;

  @compute @workgroup_size(${TILE_SIDE}, ${TILE_SIDE})
  fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x + id.y * side;
    let hit = kinevoxTrace(kinevoxRay(rays[index][0].xyz, rays[index][1].xyz, KINEVOX_FAR));
    results[index] = array(hit.cell.x, hit.cell.y, hit.cell.z, i32(hit.colorWord), hit.grid, i32(hit.steps));
  }`;

export interface ViewCaster {
  /** Resolves when the results of a view are back in `results`. */
  cast(view: number): Promise<void>;
  results: Int32Array;
  destroy(): void;
}

/** `views` hold `side` x `side` rays each, and `side` is a multiple of 8. */
export function createViewCaster(
  device: GPUDevice,
  gpuScene: GpuScene,
  views: Float32Array<ArrayBuffer>[],
  side: number,
  { storage, skipping }: { storage: Storage; skipping: boolean },
): ViewCaster {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const results = new Int32Array(side * side * RESULT_WORDS);
  const output = device.createBuffer({ size: results.byteLength, usage: STORAGE | COPY_SRC });
  const readable = device.createBuffer({ size: results.byteLength, usage: MAP_READ | COPY_DST });
  const types = ['read-only-storage', 'storage'] as const;
  const layout = device.createBindGroupLayout({
    entries: types.map((type, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } })),
  });
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [gpuScene.bindGroupLayout, layout] }),
    compute: {
      module: device.createShaderModule({ code: TRAVERSAL_WGSL + SHADER }),
      // Without the other store's code, which a software GPU would run in vain.
      constants: {
        side,
        kinevoxSkipping: Number(skipping),
        [storage === 'dense' ? 'kinevoxHasSparse' : 'kinevoxHasDense']: 0,
      },
    },
  });
  const inputs = views.map((rays) => {
    const buffer = device.createBuffer({ size: rays.byteLength, usage: STORAGE | COPY_DST });
    device.queue.writeBuffer(buffer, 0, rays);
    const entries = [buffer, output].map((bound, binding) => ({ binding, resource: { buffer: bound } }));
    return { buffer, bindGroup: device.createBindGroup({ layout, entries }) };
  });
  return {
    results,
    async cast(view) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, gpuScene.bindGroup);
      pass.setBindGroup(1, inputs[view].bindGroup);
      pass.dispatchWorkgroups(side / TILE_SIDE, side / TILE_SIDE);
      pass.end();
      encoder.copyBufferToBuffer(output, 0, readable, 0, output.size);
      device.queue.submit([encoder.finish()]);
      await readable.mapAsync(GPUMapMode.READ);
      results.set(new Int32Array(readable.getMappedRange()));
      readable.unmap();
    },
    destroy() {
      for (const buffer of [output, readable, ...inputs.map((input) => input.buffer)]) buffer.destroy();
    },
  };
}

// What happens before the code that is loaded on demand is there. Each test has a fresh copy of the modules.
import { afterEach, expect, test, vi } from 'vitest';

const WEBGPU = { isWebGPURenderer: true };

async function crowdWith(revision) {
  vi.resetModules();
  vi.doMock('three', async (original) => ({ ...(await original()), REVISION: revision }));
  const [three, { InstancedCrowd }] = [await import('three'), await import('../../bindings/three/index.js')];
  const warnings = [];
  const model = new three.Mesh(new three.BoxGeometry());
  const crowd = new InstancedCrowd(model, [], 2, { onWarning: (message) => warnings.push(message) });
  crowd.update({ clips: new Uint32Array(2), times: new Float32Array(2) });
  const [mesh] = crowd.meshes;
  const drawnBy = (renderer) => {
    mesh.onBeforeRender(renderer, new three.Scene(), new three.Camera(), mesh.geometry, mesh.material);
    return mesh.geometry.instanceCount;
  };
  return { crowd, warnings, drawnBy };
}

afterEach(() => {
  vi.doUnmock('three');
  vi.restoreAllMocks();
});

test('before r186, WebGPURenderer is refused, and WebGLRenderer draws its first frame', async () => {
  const { crowd, warnings, drawnBy } = await crowdWith('185');
  expect([drawnBy({ isWebGLRenderer: true }), warnings]).toEqual([2, []]);
  await expect(crowd.prepare(WEBGPU)).rejects.toMatchObject({
    code: 'three-too-old',
    message: expect.stringContaining('r186 or later, got r185'),
  });
  expect(drawnBy(WEBGPU)).toBe(0);
});

test('frames that lack a crowd get one warning, and `prepare` ends them', async () => {
  const { crowd, warnings, drawnBy } = await crowdWith('186dev');
  expect([drawnBy(WEBGPU), drawnBy(WEBGPU)]).toEqual([0, 0]);
  await crowd.prepare(WEBGPU);
  expect([drawnBy(WEBGPU), warnings]).toEqual([2, [expect.stringContaining('await crowd.prepare(renderer)')]]);
});

test('frames that lack the voxels get one warning', async () => {
  const [{ PerspectiveCamera }, { VoxelLayer }] = [
    await import('three'),
    await import('../../bindings/three/index.js'),
  ];
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const layer = new VoxelLayer({ createTexture() {} }, { addGrid() {} });
  for (let frame = 0; frame < 2; frame++) layer.update(WEBGPU, new PerspectiveCamera());
  expect(warn.mock.calls).toEqual([[expect.stringContaining('await layer.prepare(renderer, camera)')]]);
  // There is no real device.
  await expect(layer.ready).rejects.toThrow();
});

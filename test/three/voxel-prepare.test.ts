// A VoxelLayer on a real device, with a stand-in for the renderer.
import { PerspectiveCamera, Scene, Vector3, WebGPUCoordinateSystem } from 'three';
import { expect, onTestFinished, vi } from 'vitest';
import { VoxelLayer } from '../../bindings/three/index.js';
import { VoxelScene } from '../../bindings/voxel/index.js';
import { gpuTest } from '../support/gpu.js';

const renderer = {
  isWebGPURenderer: true,
  coordinateSystem: WebGPUCoordinateSystem,
  getDrawingBufferSize: (target) => target.set(4, 0),
};

function layerOn(device) {
  const voxels = new VoxelScene();
  voxels.addGrid({ vsid: 8, poolDims: [1, 1, 1], storage: 'sparse' }).fillBox([0, 0, 0], [3, 3, 3], 0x70a050);
  const layer = new VoxelLayer(device, voxels);
  onTestFinished(() => layer.dispose());
  return layer;
}

gpuTest('after `prepare`, the first frame compiles nothing, and has the depth of the renderer', async (device) => {
  const [blocking, waiting] = ['createRenderPipeline', 'createRenderPipelineAsync'].map((name) =>
    vi.spyOn(device, name),
  );
  const [layer, camera] = [layerOn(device), new PerspectiveCamera(60, 1, 1, 100)];
  const reversed = { ...renderer, reversedDepthBuffer: true };
  await layer.prepare(reversed, camera);
  const render = vi.spyOn(await layer.ready, 'render');
  layer.update(reversed, camera);
  expect([blocking.mock.calls.length, waiting.mock.calls.length]).toEqual([0, 1]);
  expect(waiting.mock.calls[0][0].depthStencil.depthCompare).toBe('greater-equal');
  expect(render.mock.calls[0][0].projection).toEqual(camera.projectionMatrix.elements);
  const depthAt = (distance) => new Vector3(0, 0, -distance).applyMatrix4(camera.projectionMatrix).z;
  expect([depthAt(1), depthAt(100)]).toEqual([expect.closeTo(1), expect.closeTo(0)]);
});

gpuTest('a layer names a wrong renderer or camera, a clone, and a use after dispose', async (device) => {
  const [layer, camera] = [layerOn(device), new PerspectiveCamera()];
  await expect(layer.prepare({ isWebGLRenderer: true }, camera)).rejects.toThrow('cannot be drawn with WebGL');
  await expect(layer.prepare(renderer)).rejects.toThrow('camera must be a PerspectiveCamera');
  const refusal = { code: 'not-cloneable', message: expect.stringContaining('A VoxelLayer cannot be cloned') };
  expect(() => new Scene().add(layer).clone()).toThrow(expect.objectContaining(refusal));
  const prepared = layer.prepare(renderer, camera);
  layer.dispose();
  await expect(prepared).rejects.toMatchObject({ code: 'destroyed' });
});

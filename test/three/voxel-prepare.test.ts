// A VoxelLayer on a real device, with a stand-in for the renderer.
import { Matrix4, OrthographicCamera, PerspectiveCamera, Scene, WebGPUCoordinateSystem } from 'three';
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
  const [layer, camera] = [layerOn(device), new PerspectiveCamera(90, 1, 1, 100)];
  const reversed = { ...renderer, reversedDepthBuffer: true };
  await layer.prepare(reversed, camera);
  const render = vi.spyOn(await layer.ready, 'render');
  layer.update(reversed, camera);
  expect([blocking.mock.calls.length, waiting.mock.calls.length]).toEqual([0, 1]);
  expect(waiting.mock.calls[0][0].depthStencil.depthCompare).toBe('greater-equal');

  const sides = [-1, 1, 1, -1, 1, 100];
  for (const [each, make] of [
    [camera, 'makePerspective'],
    [new OrthographicCamera(...sides), 'makeOrthographic'],
  ]) {
    const { elements } = new Matrix4()[make](...sides, WebGPUCoordinateSystem, true);
    const expected = elements.map((value) => expect.closeTo(value, 12));
    layer.update(reversed, each);
    expect([render.mock.lastCall[0].projection, each.reversedDepth]).toEqual([expected, false]);
    // As the renderer leaves a camera after its first frame.
    vi.spyOn(each, 'reversedDepth', 'get').mockReturnValue(true);
    each.updateProjectionMatrix();
    layer.update(reversed, each);
    expect(render.mock.lastCall[0].projection).toEqual(expected);
  }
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

import { expect, test } from 'vitest';
import { bundleBuilt } from '../support/bundle.js';
import { ROOT } from '../support/cli.js';

test('an application that imports all of the built kinevox/three starts without the WebGPU build and the voxels', async () => {
  const { metafile, outputFiles } = await bundleBuilt(['dist/three.js'], { splitting: true });
  const atStart = new Set(['out/three.js']);
  for (const file of atStart) {
    for (const { path, kind } of metafile.outputs[file]?.imports ?? [])
      if (kind === 'import-statement') atStart.add(path);
  }
  expect([...atStart].filter((path) => !path.startsWith('out/'))).toEqual(['three']);
  const holding = (text) =>
    outputFiles
      .filter((file) => file.text.includes(text))
      .map(({ path }) => path.slice(ROOT.length).replace('\\', '/'));
  for (const text of ['kinevoxTrace', 'three/tsl']) {
    expect(holding(text).length).toBeGreaterThan(0);
    expect(holding(text).filter((path) => atStart.has(path))).toEqual([]);
  }
  const kernels = [...atStart].flatMap(
    (path) =>
      outputFiles
        .find((file) => file.path.endsWith(path.slice('out/'.length)) && path.endsWith('.js'))
        ?.text.match(/defineKernel\("\w+"/g) ?? [],
  );
  expect(kernels).toContain('defineKernel("animation"');
  expect(kernels).not.toContain('defineKernel("voxel"');
});

import { rigFromGltf } from 'kinevox/animation';
import type { Environment } from '../harness/case.js';
import { generatedRig, type SkinnedRig } from './rigs.js';

/** A rig with two clips. Cesium Man has one, which is given twice. */
export async function walker(environment: Environment): Promise<{ name: string; options: SkinnedRig }> {
  const bytes = (await environment.corpus('gltf')).get('cesium_man.gltf');
  const gltf = bytes && (await environment.peer<typeof import('@gltf-transform/core')>('@gltf-transform/core'));
  if (gltf === undefined) return { name: 'a generated rig', options: generatedRig() };
  const json = JSON.parse(new TextDecoder().decode(bytes));
  const options = rigFromGltf(await new gltf.WebIO().readJSON({ json, resources: {} })) as SkinnedRig;
  return { name: 'Cesium Man', options: { ...options, clips: [options.clips[0], options.clips[0]] } };
}

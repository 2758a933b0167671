import { describe, expectFunction, expectObject, mustBe } from '../../core/arguments.js';
import { haveSameKeys } from '../rig/compile/read-clips.js';
import type { Clip, RigChannel, RigOptions } from '../rig/types.js';
import type { GltfAccessor, GltfAnimation, GltfDocument, GltfNode, GltfSkin } from './document.js';

/** For the functions that read a rig from another library's objects. */
export interface RigReadOptions {
  /** Told of each track or part of the model that is left out, by name. The default is `console.warn`. */
  onWarning?: (message: string) => void;
}

const PATHS: readonly unknown[] = ['translation', 'rotation', 'scale', 'weights'];
const isPath = (path: unknown): path is RigChannel['path'] => PATHS.includes(path);

interface Model {
  indices: Map<GltfNode | null, number>;
  weights: Float32Array[];
  floatsOf(accessor: GltfAccessor): Float32Array;
  warn(message: string): void;
}

/** Element by element, which also expands quantised numbers. */
function readFloats(accessor: GltfAccessor): Float32Array {
  const size = accessor.getElementSize();
  const floats = new Float32Array(accessor.getCount() * size);
  const element: number[] = [];
  for (let i = 0; i < floats.length / size; i++) floats.set(accessor.getElement(i, element), i * size);
  return floats;
}

/** One for each morph target: the node's own, or else its mesh's, or else zeros. */
function restWeights(node: GltfNode): Float32Array {
  const mesh = node.getMesh();
  const given = node.getWeights().length > 0 ? node.getWeights() : (mesh?.getWeights() ?? []);
  const targets = mesh?.listPrimitives().reduce((most, part) => Math.max(most, part.listTargets().length), 0);
  return Float32Array.from({ length: targets || given.length }, (_, i) => given[i] ?? 0);
}

/** A `matrix` that scales by zero has no rotation to find, and some exporters write zeros for "none". */
function restRotation(node: GltfNode): number[] {
  const rotation = node.getRotation();
  const isLost = node.getScale().includes(0) && !rotation.every(Number.isFinite);
  return isLost || rotation.every((part) => part === 0) ? [0, 0, 0, 1] : rotation;
}

function readClip(animation: GltfAnimation, { indices, weights, floatsOf, warn }: Model): Clip {
  const channels = new Map<string, RigChannel>();
  let duration = 0;
  for (const [i, source] of animation.listChannels().entries()) {
    const [target, path, sampler] = [source.getTargetNode(), source.getTargetPath(), source.getSampler()];
    const [input, output, node] = [sampler?.getInput(), sampler?.getOutput(), indices.get(target)];
    const warnOf = (cause: string) => {
      const what = `${describe(path)}${target ? ` of ${describe(target.getName())}` : ''}`;
      warn(`kinevox: channel ${i} (${what}) of the animation ${describe(animation.getName())} ${cause}`);
    };
    if (!input?.getCount() || !output) {
      warnOf('is left out: it has no keys');
      continue;
    }
    const times = floatsOf(input);
    // A bad time is left for the rig to name.
    if (Number.isFinite(times.at(-1))) duration = Math.max(duration, times[times.length - 1]);
    if (node === undefined || !isPath(path)) {
      warnOf("is left out: a rig plays only a node's translation, rotation, scale and morph weights");
    } else if (path === 'weights' && weights[node].length === 0) {
      warnOf('is left out: the node has no morph targets');
    } else {
      const channel = { node, path, times, values: floatsOf(output), interpolation: sampler?.getInterpolation() };
      const earlier = channels.get(`${node} ${path}`);
      if (earlier && !haveSameKeys(earlier, channel)) warnOf('replaces an earlier one that has other keys');
      channels.set(`${node} ${path}`, channel);
    }
  }
  return { channels: [...channels.values()], duration };
}

/**
 * The options of a `Rig` for a document of glTF-Transform. Nodes and clips are numbered as in `listNodes()` and
 * `listAnimations()`.
 *
 * @param skin Whose joints `pose` gives. The default is the first. With `null`, or in a file without one, every node.
 * @example
 * const rig = new Rig(rigFromGltf(await new NodeIO().read('walker.glb')));
 */
export function rigFromGltf(document: GltfDocument, skin?: GltfSkin | null, options: RigReadOptions = {}): RigOptions {
  if (typeof document?.getRoot !== 'function') {
    throw new TypeError(mustBe('document', 'a Document of glTF-Transform', document));
  }
  expectObject('options', options);
  const { onWarning: warn = console.warn } = options;
  expectFunction('onWarning', warn);
  const root = document.getRoot();
  const chosen = skin === undefined ? root.listSkins().at(0) : skin;
  if (chosen != null && !root.listSkins().includes(chosen)) {
    throw new TypeError(mustBe('skin', 'a Skin of this document', skin));
  }

  const nodes = root.listNodes();
  const indices = new Map<GltfNode | null, number>(nodes.map((node, i) => [node, i]));
  const weights = nodes.map(restWeights);
  // Many channels share one accessor of times.
  const read = new Map<GltfAccessor, Float32Array>();
  const floatsOf = (accessor: GltfAccessor) => {
    const floats = read.get(accessor) ?? readFloats(accessor);
    read.set(accessor, floats);
    return floats;
  };
  const joints = chosen ? Int32Array.from(chosen.listJoints(), (joint) => indices.get(joint) ?? -1) : undefined;
  const binds = chosen?.getInverseBindMatrices();
  return {
    parents: Int32Array.from(nodes, (node) => indices.get(node.getParentNode()) ?? -1),
    translations: Float32Array.from(nodes.flatMap((node) => node.getTranslation())),
    rotations: Float32Array.from(nodes.flatMap(restRotation)),
    scales: Float32Array.from(nodes.flatMap((node) => node.getScale())),
    weights,
    joints,
    inverseBindMatrices: binds && joints ? readFloats(binds).subarray(0, 16 * joints.length) : undefined,
    clips: root.listAnimations().map((animation) => readClip(animation, { indices, weights, floatsOf, warn })),
  };
}

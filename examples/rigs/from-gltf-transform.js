/**
 * @param {import('@gltf-transform/core').Document} document
 * @returns {import('kinevox/animation').RigOptions}
 */
export function rigFromGltf(document, skin = document.getRoot().listSkins().at(0)) {
  const nodes = document.getRoot().listNodes();
  const indexOf = /** @type {(node: unknown) => number} */ (nodes.indexOf.bind(nodes));
  /** Element by element, which also expands quantised keys. @param {import('@gltf-transform/core').Accessor} data */
  const floats = (data) => Float32Array.from([...Array(data.getCount()).keys()].flatMap((i) => data.getElement(i, [])));
  /** @param {import('@gltf-transform/core').AnimationChannel} channel */
  const convert = (channel) => {
    const [target, path, sampler] = [channel.getTargetNode(), channel.getTargetPath(), channel.getSampler()];
    const [input, output, interpolation] = [sampler?.getInput(), sampler?.getOutput(), sampler?.getInterpolation()];
    if (!target || !path || !input || !output) return [];
    return { node: indexOf(target), path, times: floats(input), values: floats(output), interpolation };
  };
  const binds = skin?.getInverseBindMatrices();
  return {
    parents: Int32Array.from(nodes, (node) => indexOf(node.getParentNode())),
    translations: Float32Array.from(nodes.flatMap((node) => node.getTranslation())),
    rotations: Float32Array.from(nodes.flatMap((node) => node.getRotation())),
    scales: Float32Array.from(nodes.flatMap((node) => node.getScale())),
    weights: nodes.map((node) =>
      Float32Array.from((node.getWeights().length ? node : node.getMesh())?.getWeights() ?? []),
    ),
    joints: skin && Int32Array.from(skin.listJoints(), (joint) => indexOf(joint)),
    inverseBindMatrices: binds ? floats(binds) : undefined,
    clips: document
      .getRoot()
      .listAnimations()
      .map((clip) => ({ channels: clip.listChannels().flatMap(convert) })),
  };
}

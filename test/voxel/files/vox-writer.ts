// Writes MagicaVoxel files, valid or not.
export const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);

export function chunk(id, ...content) {
  const bytes = Buffer.concat(content);
  return Buffer.concat([Buffer.from(id), ints(bytes.length, 0), bytes]);
}

export function dictionary(attributes = {}) {
  const texts = Object.entries(attributes).flat().map(String);
  return Buffer.concat([ints(texts.length / 2), ...texts.flatMap((text) => [ints(text.length), Buffer.from(text)])]);
}

/** SIZE and XYZI. A voxel is [x, y, z, colour index]. */
export const model = (size, voxels) =>
  Buffer.concat([chunk('SIZE', ints(...size)), chunk('XYZI', ints(voxels.length), Buffer.from(voxels.flat()))]);

/** The 0xRRGGBB of colour indices 1, 2, ... */
export const palette = (colors) =>
  chunk('RGBA', Buffer.from(colors.flatMap((color) => [color >> 16, (color >> 8) & 255, color & 255, 255])));

export const transform = (id, child, frames = [{}], attributes = {}, layer = -1) =>
  chunk('nTRN', ints(id), dictionary(attributes), ints(child, -1, layer, frames.length), ...frames.map(dictionary));

export const group = (id, children) => chunk('nGRP', ints(id), dictionary(), ints(children.length, ...children));

/** `models` lists [model id, attributes]. */
export const shape = (id, models, attributes = {}) =>
  chunk(
    'nSHP',
    ints(id),
    dictionary(attributes),
    ints(models.length),
    ...models.flatMap(([index, keys]) => [ints(index), dictionary(keys)]),
  );

export const layer = (id, attributes) => chunk('LAYR', ints(id), dictionary(attributes), ints(-1));

/** The nodes of a root group that holds `instances`, each [model id, attributes of its transform]. */
export const flatScene = (instances) => [
  transform(0, 1),
  group(
    1,
    instances.map((_, at) => 2 + 2 * at),
  ),
  ...instances.flatMap(([index, keys], at) => [
    transform(2 + 2 * at, 3 + 2 * at, [keys]),
    shape(3 + 2 * at, [[index]]),
  ]),
];

export function writeVox(chunks, version = 150) {
  const children = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from('VOX '), ints(version), Buffer.from('MAIN'), ints(0, children.length), children]);
}

function mix(value) {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Count, box and checksums of the voxels whose colour is `wanted`, as expected.json defines them. */
export function summarize(sources, wanted = () => true) {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  let [count, black, posSum, colorSum] = [0, 0, 0, 0];
  for (const source of sources) {
    source.forEachVoxel((x, y, z, color) => {
      if (!wanted(color)) return;
      const position = mix(mix(mix(x ^ 0x9e3779b9) ^ y) ^ z);
      count++;
      if (color === 0) black++;
      posSum = (posSum + position) | 0;
      colorSum = (colorSum + mix(position ^ color)) | 0;
      [x, y, z].forEach((value, axis) => {
        min[axis] = Math.min(min[axis], value);
        max[axis] = Math.max(max[axis], value);
      });
    });
  }
  const hex = (sum) => (sum >>> 0).toString(16).padStart(8, '0');
  return { count, black, min, max, posSum: hex(posSum), colorSum: hex(colorSum) };
}

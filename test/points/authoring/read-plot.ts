// Reads values back from an SVG plot.
export const textsOf = (svg) => [...svg.matchAll(/<text x="(.*?)" y="(.*?)" text-anchor="(\w+)">(.*?)</g)];
const dotsOf = (svg) => [...svg.matchAll(/<circle cx="(.*?)" cy="(.*?)"/g)].map(([, x, y]) => [+x, +y]);
export const curvesOf = (svg) =>
  [...svg.matchAll(/class="curve" d="(.*?)"/g)].map(([, path]) =>
    path
      .split(/[ML]/)
      .slice(1)
      .map((pair) => pair.split(' ').map(Number)),
  );

/** Turns pixels into time and value as a reader would, by the labels of the axes. */
export function reader(svg) {
  const axis = (anchor, pixelOf) => {
    const labels = textsOf(svg).filter((text) => text[3] === anchor && Number.isFinite(+text[4]));
    const [first, last] = [labels[0], labels.at(-1)];
    return (pixel) => +first[4] + ((pixel - pixelOf(first)) / (pixelOf(last) - pixelOf(first))) * (last[4] - first[4]);
  };
  const timeAt = axis('middle', (text) => +text[1]);
  const valueAt = axis('end', (text) => text[2] - 4);
  return ([x, y]) => [timeAt(x), valueAt(y)];
}
export const readDots = (svg) => dotsOf(svg).map((dot) => reader(svg)(dot).map((n) => Math.round(n * 100) / 100 + 0));

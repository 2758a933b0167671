// The paths of entities from above, as an SVG with north at the top.
import { escapeXml } from '../../../core/xml.js';
import { warn } from '../../failure.js';
import { formatCount, printable } from '../../io/text.js';
import type { Batch, Capture } from './capture.js';
import type { Names } from './names.js';
import { MAX_PATHS, Paths, type Point } from './paths.js';
import type { EntityFilter } from './rows.js';

const PLOT_PIXELS = 800;
const MARGIN_PIXELS = 80;
const SIDE_PIXELS = PLOT_PIXELS + 2 * MARGIN_PIXELS;
/** Ids, and apart from them players' names, are written beside the paths up to this many. Beyond, they are tooltips. */
const MAX_LABELS = 50;
/** Hues this far apart never come close again soon. */
const GOLDEN_DEGREES = 137.508;

/** A square of the world. */
interface View {
  left: number;
  top: number;
  blocks: number;
}

function viewOf(paths: Paths): View {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { points } of paths.byEntity.values()) {
    for (const { x, z } of points) {
      [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, z), Math.max(bottom, z)];
    }
  }
  if (left > right) return { left: -8, top: -8, blocks: 16 };
  const blocks = 1.1 * Math.max(right - left, bottom - top, 4);
  return { left: (left + right - blocks) / 2, top: (top + bottom - blocks) / 2, blocks };
}

const pixel = (blocks: number, view: View) => Number((MARGIN_PIXELS + (blocks / view.blocks) * PLOT_PIXELS).toFixed(1));

/** Lines at a power of two of blocks, so that they fall on chunk borders. */
function* grid(view: View): Generator<string> {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(view.blocks / 10)));
  for (let x = Math.ceil(view.left / step) * step; x <= view.left + view.blocks; x += step) {
    const at = pixel(x - view.left, view);
    yield `<line x1="${at}" x2="${at}" y1="${MARGIN_PIXELS}" y2="${MARGIN_PIXELS + PLOT_PIXELS}" stroke="#ddd"/>`;
    yield `<text x="${at}" y="${MARGIN_PIXELS + PLOT_PIXELS + 18}" text-anchor="middle">${x}</text>`;
  }
  for (let z = Math.ceil(view.top / step) * step; z <= view.top + view.blocks; z += step) {
    const at = pixel(z - view.top, view);
    yield `<line x1="${MARGIN_PIXELS}" x2="${MARGIN_PIXELS + PLOT_PIXELS}" y1="${at}" y2="${at}" stroke="#ddd"/>`;
    yield `<text x="${MARGIN_PIXELS - 6}" y="${at + 4}" text-anchor="end">${z}</text>`;
  }
}

function drawing(title: string, label: string | undefined, points: Point[], color: string, view: View): string {
  const pixels = points.map(({ x, z }) => [pixel(x - view.left, view), pixel(z - view.top, view)]);
  const line = pixels.map(([x, y], i) => `${points[i].isJump ? 'M' : 'L'}${x} ${y}`).join('');
  const [x, y] = pixels[pixels.length - 1];
  const text = label === undefined ? '' : `<text x="${x + 6}" y="${y - 6}">${escapeXml(printable(label))}</text>`;
  const shapes = `<path d="${line}" fill="none" stroke="${color}" stroke-width="1.5"/><circle cx="${x}" cy="${y}" r="3"/>`;
  return `<g fill="${color}"><title>${escapeXml(printable(title))}</title>${shapes}${text}</g>`;
}

export async function pathsPicture(
  capture: Capture,
  batches: AsyncIterable<Batch>,
  entities: EntityFilter,
  names: Names,
): Promise<string> {
  const paths = new Paths();
  const playerNames = new Map<number, string>();
  for await (const { moves } of batches) {
    if (moves === undefined) continue;
    paths.add(moves, entities);
    for (const [i, id] of moves.entityId.entries()) {
      const player = names.playerAt(id, moves.frameStart[i]);
      if (player !== undefined && paths.byEntity.has(id)) playerNames.set(id, player.name);
    }
  }
  const { size } = paths.byEntity;
  if (size === 0) warn('no entity has a known position, so the picture is empty');
  if (paths.isOverfull)
    warn(`only the first ${formatCount(MAX_PATHS)} entities are drawn; choose others with --entity`);
  const view = viewOf(paths);
  const drawings = [...paths.byEntity].map(([id, { points }], i) => {
    const isSelf = id === (capture.selfId ?? -1);
    const color = isSelf ? '#000' : `hsl(${Math.round((i * GOLDEN_DEGREES) % 360)},70%,40%)`;
    const name = playerNames.get(id);
    const suffix = isSelf ? ' (player)' : '';
    const hasLabel = isSelf || (name === undefined ? size : playerNames.size) <= MAX_LABELS;
    const title = `entity ${id}${name === undefined ? '' : `, ${name}`}${suffix}`;
    return drawing(title, hasLabel ? `${name ?? id}${suffix}` : undefined, points, color, view);
  });
  const caption = `Paths from above, in blocks: x to the right, z downwards. A dot is a last position. Entities: ${formatCount(size)}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE_PIXELS}" height="${SIDE_PIXELS}" viewBox="0 0 ${SIDE_PIXELS} ${SIDE_PIXELS}" font-family="sans-serif" font-size="12" stroke-linejoin="round">`,
    `<rect width="${SIDE_PIXELS}" height="${SIDE_PIXELS}" fill="#fff"/>`,
    `<text x="${MARGIN_PIXELS}" y="${MARGIN_PIXELS / 2}" font-size="15">${caption}</text>`,
    ...grid(view),
    ...drawings,
    '</svg>\n',
  ].join('\n');
}

import { type CaseResult, speedup } from '../harness/run.js';
import { formatRatio, isRival } from './figures.js';

const WIDTH = 1000;
const LEFT = 300;
const RIGHT = 300;
const TOP = 56;
const BAR = 16;
const GAP = 10;
const TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
const COLORS = { js: '#2f6fdb', peer: '#e08a1e' };

const escapeText = (text: string) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
const label = (x: number, y: number, text: string, attributes = '') =>
  `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${escapeText(text)}</text>`;

/** A bar from 1x for every rival of every case, on a logarithmic axis. A loss points left. */
export function chartOf(results: CaseResult[], titles: Record<string, string>): string {
  const groups = results.map((result) => ({
    name: titles[result.name],
    bars: result.timings.flatMap((rival) =>
      isRival(rival) ? [{ rival: rival.label, color: COLORS[rival.role], ratio: speedup(result, rival) }] : [],
    ),
  }));
  const ratios = groups.flatMap(({ bars }) => bars.map(({ ratio }) => ratio));
  const [least, most] = [Math.min(1, ...ratios), Math.max(2, ...ratios)];
  const xOf = (ratio: number) => LEFT + ((WIDTH - LEFT - RIGHT) * Math.log(ratio / least)) / Math.log(most / least);

  const marks: string[] = [];
  let y = TOP;
  for (const { name, bars } of groups.filter((group) => group.bars.length > 0)) {
    marks.push(label(LEFT - 10, y + 12, name, 'text-anchor="end"'));
    for (const { rival, color, ratio } of bars) {
      const [from, to] = [xOf(Math.min(1, ratio)), xOf(Math.max(1, ratio))];
      marks.push(
        `<rect x="${from.toFixed(1)}" y="${y + 1}" width="${(to - from).toFixed(1)}" height="${BAR - 2}" fill="${color}"/>`,
        label(to + 6, y + 12, `${formatRatio(ratio)} ${rival}`),
      );
      y += BAR;
    }
    y += GAP;
  }
  const axis = TICKS.filter((tick) => tick >= least && tick <= most).flatMap((tick) => [
    `<path d="M${xOf(tick).toFixed(1)} ${TOP - 6}V${y}" stroke="${tick === 1 ? '#555' : '#e4e4e4'}"/>`,
    label(xOf(tick), TOP - 12, `${tick}x`, 'text-anchor="middle" fill="#555"'),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + GAP}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(16, 22, 'Throughput of kinevox, as a multiple of each rival', 'font-size="15" font-weight="bold"'),
    ...axis,
    ...marks,
    '</svg>\n',
  ].join('\n');
}

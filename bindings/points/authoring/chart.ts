// Draws curves as an SVG. Text and axes use currentColor, so a page can restyle an inline chart.
import { escapeXml } from '../../core/xml.js';

/** No values where the curve is unset. */
export interface ChartPoint {
  time: number;
  values?: readonly number[];
}

export interface Chart {
  title: string;
  timeLabel: string;
  /** One per curve, for the legend. */
  names: readonly string[];
  /** In order of time, from the left edge to the right. */
  points: readonly ChartPoint[];
  /** Get a dot on each curve. */
  keys: readonly ChartPoint[];
  width: number;
  height: number;
}

const COLORS = ['#e5484d', '#2a9d5c', '#3e7bfa', '#a36ad6'];
/** Curves often coincide, as those of a uniform scale do, so each is thinner than the one under it. */
const STROKE_STEP = 0.7;
const MARGIN = { left: 64, right: 20, top: 40, bottom: 44 };
const LEGEND_STEP = 62;
/** More dots would hide the curve. */
const MAX_KEY_DOTS = 400;

/** Round numbers from `min` to `max`, about `count` of them. */
function ticks(min: number, max: number, count: number): number[] {
  const rough = (max - min) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(min / step - 1e-9);
  const candidates = Array.from({ length: count + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  return candidates.filter((tick) => tick <= max);
}

function valueRange(points: readonly ChartPoint[]): [number, number] {
  const values = points.flatMap((point) => point.values ?? []).filter(isDrawable);
  const min = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const max = values.reduce((a, b) => Math.max(a, b), min);
  const size = Math.max(Math.abs(min), Math.abs(max));
  // Rounding noise on a flat curve is not worth a whole axis.
  const padding = max - min > 1e-6 * size + 1e-12 ? (max - min) / 20 : Math.max(1, size / 10);
  return [min - padding, max + padding];
}

/** What a 32-bit float of the game can hold. */
function isDrawable(value: number | undefined): value is number {
  return Number.isFinite(Math.fround(value as number));
}

export function drawChart({ title, timeLabel, names, points, keys, width, height }: Chart): string {
  const { left, top } = MARGIN;
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const from = points[0].time;
  const to = points[points.length - 1].time;
  const [low, high] = valueRange(points);
  const x = (time: number) => Number((left + ((time - from) / (to - from)) * (right - left)).toFixed(1));
  const y = (value: number) => Number((bottom - ((value - low) / (high - low)) * (bottom - top)).toFixed(1));
  const label = (atX: number, atY: number, anchor: string, text: string | number) =>
    `<text x="${atX}" y="${atY}" text-anchor="${anchor}">${escapeXml(`${text}`)}</text>`;
  const rule = (path: string, opacity: number) =>
    `<path d="${path}" fill="none" stroke="currentColor" opacity="${opacity}"/>`;

  const curves = names.map((name, curve) => {
    let command = 'M';
    let path = '';
    for (const { time, values } of points) {
      const value = values?.[curve];
      if (isDrawable(value)) path += `${command}${x(time)} ${y(value)}`;
      command = isDrawable(value) ? 'L' : 'M';
    }
    const thickness = STROKE_STEP * (names.length - 1 - curve);
    const color = COLORS[names.length === 1 ? 2 : curve];
    const stroke = `fill="none" stroke="${color}" stroke-width="${(1.5 + thickness).toFixed(1)}"`;
    const dots = (keys.length > MAX_KEY_DOTS ? [] : keys).map(({ time, values }) => {
      const value = values?.[curve] as number;
      const isInside = time >= from && time <= to && value >= low && value <= high;
      return isInside ? `<circle cx="${x(time)}" cy="${y(value)}" r="${(3 + thickness).toFixed(1)}"/>` : '';
    });
    const legendX = right - LEGEND_STEP * (names.length - curve) + 8;
    return (
      `<path class="curve" d="${path}" ${stroke} stroke-linejoin="round"/><g fill="${color}">${[...new Set(dots)].join('')}</g>` +
      `<path d="M${legendX} 20h16" ${stroke}/>${label(legendX + 21, 24, 'start', name)}`
    );
  });

  // About seven pixels a letter, up to the legend.
  const room = Math.max(1, Math.floor((right - left - LEGEND_STEP * names.length) / 7));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
      'role="img" color="#333" fill="currentColor" font-family="sans-serif" font-size="12">',
    `<title>${escapeXml(title)}</title><rect class="background" width="100%" height="100%" fill="#fff"/>`,
    ...ticks(from, to, Math.ceil(width / 80)).map(
      (tick) => rule(`M${x(tick)} ${top}V${bottom + 4}`, 0.15) + label(x(tick), bottom + 18, 'middle', tick),
    ),
    ...ticks(low, high, Math.ceil(height / 45)).map(
      (tick) => rule(`M${left - 4} ${y(tick)}H${right}`, tick ? 0.15 : 0.4) + label(left - 8, y(tick) + 4, 'end', tick),
    ),
    rule(`M${left} ${top}V${bottom}H${right}`, 1),
    label((left + right) / 2, height - 8, 'middle', timeLabel),
    label(left, 24, 'start', title.length > room ? `${title.slice(0, room - 1)}…` : title),
    ...curves,
    '</svg>\n',
  ].join('\n');
}

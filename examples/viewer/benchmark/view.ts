import { create, element, setText } from '../shell/dom.js';
import type { BenchmarkResult, Report } from './worker.js';

function formatTime(nanoseconds: number): string {
  const power = Math.min(2, Math.max(0, Math.floor(Math.log10(nanoseconds) / 3)));
  return `${Number((nanoseconds / 1000 ** power).toPrecision(3))} ${['ns', 'µs', 'ms'][power]}`;
}

function resultRow({ name, description, unit, wasm, js }: BenchmarkResult): HTMLElement {
  const bars = Object.entries({ WASM: wasm, JS: js }).map(([label, nanoseconds]) => {
    const bar = create('div', {});
    bar.style.width = `${(100 * Math.min(wasm, js)) / nanoseconds}%`;
    const time = create('span', {}, `${formatTime(nanoseconds)} per ${unit}`);
    return create('div', { className: `bar ${label.toLowerCase()}` }, create('span', {}, label), bar, time);
  });
  const ratio = create('strong', {}, `${(js / wasm).toFixed(1)}×`);
  return create('li', {}, create('h3', {}, name, ratio), create('p', {}, description), ...bars);
}

export function startBenchmarkView(): void {
  const filter = element<HTMLInputElement>('benchmark-filter');
  let worker: Worker | undefined;

  function stop(status: string): void {
    worker?.terminate();
    worker = undefined;
    setText('run-benchmark', 'Run');
    setText('benchmark-status', status);
  }

  function buttonFor(name: string): HTMLElement {
    const onclick = () => {
      filter.value = name;
      start();
    };
    return create('button', { onclick }, name);
  }

  function start(): void {
    worker?.terminate();
    for (const list of ['benchmark-names', 'benchmark-results']) element(list).replaceChildren();
    setText('run-benchmark', 'Stop');
    setText('benchmark-status', 'Loading…');
    worker = new Worker('benchmark/worker.js', { type: 'module' });
    worker.onerror = () => stop('The benchmark could not be loaded.');
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if ('running' in data) setText('benchmark-status', `Running ${data.running}… ${data.left} more to go`);
      else if ('result' in data) element('benchmark-results').append(resultRow(data.result));
      else {
        stop(data.finished);
        element('benchmark-names').append(...(data.names ?? []).map(buttonFor));
      }
    };
    worker.postMessage(filter.value.trim());
  }

  filter.addEventListener('keydown', ({ key }) => key === 'Enter' && start());
  element('run-benchmark').onclick = () => (worker ? stop('Stopped.') : start());
}

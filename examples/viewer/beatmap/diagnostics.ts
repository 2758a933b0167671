import type { Diagnostic } from 'kinevox/beatmap';
import { create, element, formatCount, setText } from '../shell/dom.js';
import { describeProblem } from '../shell/problems.js';

/** A map can have a fault of its own on each of many thousand objects. */
const MAX_LISTED = 300;

/** One fault in all its places. Each press goes on to the next place. */
function entryFor(places: Diagnostic[], jumpTo: (beat: number) => void): HTMLElement {
  const canJump = places.length > 1 || places[0].beat !== undefined;
  const entry: HTMLElement = create(canJump ? 'button' : 'div', {});
  function show(at: number): void {
    const { beat, path } = places[at];
    const when = beat === undefined ? '' : `at beat ${Number(beat.toFixed(2))}`;
    const which = places.length > 1 ? ` (${at + 1} of ${formatCount(places.length)})` : '';
    entry.replaceChildren(...describeProblem(places[at], when + which), create('small', {}, path));
  }
  let presses = 0;
  entry.onclick = () => {
    const at = presses++ % places.length;
    show(at);
    if (places[at].beat !== undefined) jumpTo(places[at].beat);
  };
  show(0);
  return create('li', {}, entry);
}

/** Fills the list, errors first. Pressing an entry calls `jumpTo` with its beat. */
export function listDiagnostics(diagnostics: readonly Diagnostic[], jumpTo: (beat: number) => void): void {
  const rank = ({ severity }: Diagnostic) => Number(severity !== 'error');
  const faults = new Map<string, Diagnostic[]>();
  for (const each of diagnostics.toSorted((a, b) => rank(a) - rank(b) || (a.beat ?? 0) - (b.beat ?? 0))) {
    const key = [each.severity, each.message, each.suggestion].join('\n');
    if (!faults.get(key)?.push(each)) faults.set(key, [each]);
  }
  const listed = [...faults.values()].slice(0, MAX_LISTED);
  element('diagnostics').replaceChildren(...listed.map((places) => entryFor(places, jumpTo)));
  const cut = faults.size > MAX_LISTED ? `, first ${MAX_LISTED} kinds listed` : '';
  setText('diagnostic-count', diagnostics.length === 0 ? 'None' : formatCount(diagnostics.length) + cut);
}

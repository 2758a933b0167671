import type { Beatmap } from 'kinevox/beatmap';
import { create, element, formatCount, setText } from '../shell/dom.js';

/** A map can have a fault on each of many thousand objects. */
const MAX_LISTED = 300;

/** Fills the list. Pressing an entry calls `jumpTo` with its beat. */
export function listDiagnostics(diagnostics: Beatmap['diagnostics'], jumpTo: (beat: number) => void): void {
  const errorsFirst = ['error', 'warning'].flatMap((level) => diagnostics.filter(({ severity }) => severity === level));
  const entries = errorsFirst.slice(0, MAX_LISTED).map(({ severity, code, message, suggestion, path, beat }) => {
    const place = beat === undefined ? '' : ` at beat ${Number(beat.toFixed(2))}`;
    const button = create(
      'button',
      { disabled: beat === undefined, onclick: () => jumpTo(beat ?? 0) },
      create('b', { className: severity }, `${severity}: ${code}${place}`),
      suggestion === undefined ? message : `${message} (try ${suggestion})`,
      create('small', {}, path),
    );
    return create('li', {}, button);
  });
  element('diagnostics').replaceChildren(...entries);
  const cut = diagnostics.length > MAX_LISTED ? `first ${MAX_LISTED} of ` : '';
  setText('diagnostic-count', cut + formatCount(diagnostics.length));
}

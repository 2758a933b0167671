// A view's keys work wherever the focus is, unless the focused control has a use for them.
import { currentTab } from './tabs.js';

function isForControl({ target, key }: KeyboardEvent): boolean {
  const is = (selector: string) => target instanceof Element && target.matches(selector);
  if (is('select, textarea, [type=number], [type=search]')) return true;
  if (key === ' ') return is('button:not(#diagnostics *), summary, [type=checkbox]');
  return /^(Arrow|Page|Home|End)/.test(key) && is('[role=tab], [type=range]:not(.transport *)');
}

/** Calls `press` for the keys that go down while `tab` is shown. It returns whether the key was one of its own. */
export function watchKeys(tab: string, press: (event: KeyboardEvent) => boolean): void {
  addEventListener('keydown', (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (currentTab() === tab && !isShortcut && !isForControl(event) && press(event)) event.preventDefault();
  });
}

/** The capital that a key types. Where that is of another alphabet, the one of its place on a US keyboard. */
export const letterOf = ({ key, code }: KeyboardEvent) =>
  /^[^ -~]$/.test(key) ? code.replace('Key', '') : key.toUpperCase();

export function focusPicture(): void {
  document.querySelector<HTMLElement>('section:not([hidden]) canvas')?.focus({ focusVisible: false });
}

/** A control that was clicked would keep Space and the arrows. One that was reached by keyboard should. */
export function returnFocusAfterClicks(): void {
  let isPointing = false;
  for (const type of ['pointerdown', 'keydown']) {
    addEventListener(type, () => (isPointing = type === 'pointerdown'), { capture: true });
  }
  for (const [type, controls] of Object.entries({ click: 'button, summary', change: 'select, [type=checkbox]' })) {
    addEventListener(type, ({ target }) => isPointing && (target as Element).closest(controls) && focusPicture());
  }
}

// The address holds the view, as #world or #curve, so that links and reloads keep it.
import { element } from './dom.js';

const tabs = [...document.querySelectorAll<HTMLElement>('[role=tab]')];
const names = tabs.map((tab) => tab.getAttribute('aria-controls') as string);

export const currentTab = () => names.find((name) => location.hash === `#${name}`) ?? names[0];

export function showTab(shown: string): void {
  if (shown !== currentTab()) history.replaceState(null, '', `#${shown}`);
  for (const [at, name] of names.entries()) {
    element(name).hidden = name !== shown;
    tabs[at].ariaSelected = String(name === shown);
    tabs[at].tabIndex = name === shown ? 0 : -1;
  }
}

export function startTabs(): void {
  for (const [at, tab] of tabs.entries()) {
    tab.onclick = () => showTab(names[at]);
    tab.onkeydown = ({ key }) => {
      const place = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[key];
      if (place === undefined) return;
      const next = (place + tabs.length) % tabs.length;
      showTab(names[next]);
      tabs[next].focus();
    };
  }
  addEventListener('hashchange', () => showTab(currentTab()));
  showTab(currentTab());
}

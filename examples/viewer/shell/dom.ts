export const element = <Type = HTMLElement>(id: string) => document.getElementById(id) as Type;

/** Always as text, never as HTML: names and messages come from the user's files. */
export function setText(id: string, text: string): void {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Shows a message until the next one, or until it is dismissed. An empty one hides it. */
export function showMessage(text: string, tone: 'error' | 'warning' = 'error'): void {
  Object.assign(element('message'), { hidden: text === '', className: tone });
  setText('message-text', text);
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function showingErrors(action: () => void): void {
  try {
    action();
  } catch (error) {
    showMessage(messageOf(error));
  }
}

export const formatCount = (count: number) => count.toLocaleString('en-US');

export const prefersStillness = () => matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Has the browser ask before the page is closed or reloaded, whenever `hasWork` says that something would be lost. */
export function askBeforeLosing(hasWork: () => boolean): void {
  addEventListener('beforeunload', (event) => hasWork() && event.preventDefault());
}

/** In a small window an open panel would hide the picture. */
export function foldPanelsIfCramped(): void {
  if (!matchMedia('(max-width: 700px), (max-height: 480px)').matches) return;
  for (const panel of document.querySelectorAll<HTMLDetailsElement>('.panel')) panel.open = false;
}

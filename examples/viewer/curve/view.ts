import { plotPoints } from 'kinevox/points';
import { askBeforeLosing, create, element, messageOf } from '../shell/dom.js';
import { describeProblem } from '../shell/problems.js';
import { type CurveProblem, checkCurve } from './check.js';
import { type Draft, PRESETS } from './presets.js';

const MIN_PLOT_SIDE = 200;
const PROPERTIES = [
  'offsetPosition',
  'definitePosition',
  'position',
  'localPosition',
  'scale',
  'localRotation',
  'offsetWorldRotation',
  'rotation',
  'color',
  'dissolve',
  'dissolveArrow',
  'interactable',
  'time',
];

const isError = ({ severity }: CurveProblem) => severity === 'error';

/** While the text has an error, the last good plot stays, dimmed. */
function plot({ property, text }: Draft): CurveProblem[] {
  const sheet = element('plot');
  const [width, height] = [sheet.clientWidth, sheet.clientHeight].map((side) => Math.max(MIN_PLOT_SIDE, side));
  try {
    const { points, problems } = checkCurve(property, text);
    // plotPoints checks the points itself and escapes all text, so its SVG is safe as markup.
    if (!problems.some(isError)) sheet.innerHTML = plotPoints(property, points as number[], { width, height });
    return problems;
  } catch (error) {
    return [{ severity: 'error', message: messageOf(error), place: '' }];
  }
}

export function startCurveView(): void {
  const property = element<HTMLSelectElement>('property');
  const definition = element<HTMLTextAreaElement>('definition');
  /** Typing into a preset makes a curve of the user's own beside it, so no button ever replaces their text. */
  const drafts = PRESETS.map((preset) => ({ ...preset }));
  let shown = 0;

  function update(): void {
    const problems = plot(drafts[shown]);
    const entries = problems.map((each) => create('li', {}, create('div', {}, ...describeProblem(each, each.place))));
    element('curve-problems').replaceChildren(...entries);
    definition.ariaInvalid = String(problems.some(isError));
    for (const [at, button] of [...element('presets').children].entries()) button.ariaPressed = String(at === shown);
  }

  function pick(at: number): void {
    shown = at;
    if (at < PRESETS.length) drafts[at] = { ...PRESETS[at] };
    property.value = drafts[at].property;
    definition.value = drafts[at].text;
    update();
  }

  const addButton = ({ name }: Draft, at: number) =>
    element('presets').append(create('button', { onclick: () => pick(at) }, name));

  property.append(...PROPERTIES.map((name) => new Option(name)));
  drafts.forEach(addButton);
  property.onchange = () => {
    drafts[shown].property = property.value;
    update();
  };
  definition.oninput = () => {
    if (shown < PRESETS.length) {
      shown = drafts.push({ ...drafts[shown], name: `Yours ${drafts.length - PRESETS.length + 1}` }) - 1;
      addButton(drafts[shown], shown);
    }
    drafts[shown].text = definition.value;
    update();
  };
  askBeforeLosing(() => drafts.length > PRESETS.length);
  new ResizeObserver(update).observe(element('plot'));
  pick(0);
}

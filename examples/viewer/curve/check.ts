// What is wrong with a typed definition, in the words of `kinevox check`.
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { loadBeatmap } from 'kinevox/beatmap';
import type { Problem } from '../shell/problems.js';

export type CurveProblem = Problem & { place: string };

const SYNTAX_ADVICE: Record<string, string | undefined> = {
  CommaExpected: 'A comma is missing',
  CloseBracketExpected: 'A closing ] is missing',
  ValueExpected: 'A number, a word in quotes or a [ should come here',
  UnexpectedEndOfString: 'A closing quote is missing',
  EndOfFileExpected: 'There is more after the end. A list of points needs one [ ] round them all',
};
/** The parser names what it expected. These name what stands there: the text from the start of the faulty word on. */
const SLIPS: [start: RegExp, advice: string][] = [
  [/^;/, 'A semicolon is no part of JSON. Leave it out'],
  [/^\+[\d.]/, 'A number takes no + sign. Leave it out'],
  [/^-?0\d/, 'A number must not start with an extra 0'],
  [/^-?\.\d/, 'A fraction needs a 0 before the point'],
  [/^-?\d+\.(?!\d)/, 'A number needs a digit after its point'],
  [/^-?[\d.]+(?:[*/+-]|[a-df-z]|e(?![-+]?\d))/i, 'Only a plain number can stand here, without a sum or a unit'],
  [/^[−–—]/, 'A minus sign must be a plain -'],
  [/^['`‘’“”]/, 'Words need straight double quotes'],
  [/^[({]/, 'Points go between [ and ]'],
  [/^-?(?:NaN|Infinity)/, 'A number must be finite'],
  [/^(?!true|false|null)[a-z_]/i, 'Words need double quotes'],
];
/** Longer than any number that somebody types. */
const WORD_REACH = 40;
/** The game animates this on paths only, and the others that the editor offers on tracks too. */
const PATH_ONLY = 'definitePosition';

function syntaxProblem(text: string, { error, offset }: ParseError): CurveProblem {
  const lines = text.slice(0, offset).split('\n');
  // The parser reads 01 as two numbers, and so points into the middle of a word.
  const before = text.slice(Math.max(offset - WORD_REACH, 0), offset);
  const starts = [offset - (before.match(/[\w.+-]*$/)?.[0].length ?? 0), offset];
  const slip = SLIPS.find(([start]) => starts.some((at) => start.test(text.slice(at, offset + WORD_REACH))));
  return {
    severity: 'error',
    message: slip?.[1] ?? SYNTAX_ADVICE[printParseErrorCode(error)] ?? 'This is not valid JSON',
    place: `at line ${lines.length}, column ${lines[lines.length - 1].length + 1}`,
  };
}

/** Puts the points into the smallest map that uses them, and takes that map's diagnostics for them. */
function diagnose(property: string, points: unknown): CurveProblem[] {
  const event = { b: 0, t: property === PATH_ONLY ? 'AssignPathAnimation' : 'AnimateTrack' };
  const { diagnostics } = loadBeatmap({
    version: '3.3.0',
    colorNotes: [{ customData: { track: 'curve' } }],
    customData: { customEvents: [{ ...event, d: { track: 'curve', duration: 1, [property]: points } }] },
  });
  return diagnostics.map((diagnostic) => {
    const index = diagnostic.path.split(`.${property}[`)[1];
    return { ...diagnostic, place: index === undefined ? '' : `at point ${Number.parseInt(index, 10) + 1}` };
  });
}

/** Comments and trailing commas pass, as they do in a map. */
export function checkCurve(property: string, text: string): { points: unknown; problems: CurveProblem[] } {
  const errors: ParseError[] = [];
  const points: unknown = parse(text, errors, { allowTrailingComma: true });
  return { points, problems: errors.length > 0 ? [syntaxProblem(text, errors[0])] : diagnose(property, points) };
}

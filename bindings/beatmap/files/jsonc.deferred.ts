import { printParseErrorCode, visit } from 'jsonc-parser';

/** Most files are plain JSON, and never need it. */
export function loadJsoncParser() {
  return { printParseErrorCode, visit };
}

/** Something in a map that the game drops, ignores or reads otherwise than it looks. */
export interface Diagnostic {
  /** `error`: the game refuses it and loses animation. `warning`: the game plays on, but probably not as meant. */
  severity: 'error' | 'warning';
  /** Stable, and meant for programs. */
  code: string;
  /** The JSON path of the value, such as `customData.customEvents[3].d.scale[1]`. Empty for a file as a whole. */
  path: string;
  /** Says nothing of the path, so equal faults have equal messages. */
  message: string;
  /** Of the object or event. */
  beat?: number;
  /** What to write instead. */
  suggestion?: string;
  /** From 1, for what is in the text but has no path: a comment or a trailing comma. */
  line?: number;
  column?: number;
}

/** The first place, from 1, where a text has something that strict JSON lacks. */
export interface JsonExtra {
  what: 'comment' | 'trailing comma';
  line: number;
  column: number;
  count: number;
}

export function warningAbout({ what, line, column, count }: JsonExtra, file = 'The file'): Diagnostic {
  const others = count > 1 ? `, and ${count - 1} more` : '';
  const message = `${file} has a ${what} at line ${line}, column ${column}${others}; readers of strict JSON refuse it`;
  return {
    severity: 'warning',
    code: what === 'comment' ? 'comment' : 'trailing-comma',
    path: '',
    message,
    line,
    column,
  };
}

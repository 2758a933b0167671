import { getSystemErrorMap } from 'node:util';
import { printable } from './io/text.js';

export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;

/** Flags that are each valid but cannot be followed together, or with this file. */
export class UsageError extends Error {}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno, path } = error as NodeJS.ErrnoException;
  const reason = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return reason !== undefined && path !== undefined ? `${path}: ${reason}` : error.message;
}

/** Prints one line and sets the exit status. KINEVOX_DEBUG adds the stack. */
export function reportFailure(error: unknown): void {
  warn(explain(error));
  if (process.env.KINEVOX_DEBUG) console.error(error);
  process.exitCode = error instanceof UsageError ? EXIT_USAGE : EXIT_FAILURE;
}

export function warn(message: string): void {
  process.stderr.write(`kinevox: ${printable(message)}\n`);
}

/** Runs `work`, and names `path` in any error that it throws. */
export async function aboutFile<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Error) {
      const systemError = error as NodeJS.ErrnoException;
      if (systemError.errno === undefined) error.message = `${path}: ${error.message}`;
      else systemError.path ??= path;
    }
    throw error;
  }
}

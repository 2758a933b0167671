// Helpers for parsed JSON of unknown shape.

export type JsonObject = Readonly<Record<string, unknown>>;
/** The keys and indices that lead from the root of a file to a value. */
export type JsonPath = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `value` if it is an object, else an empty one. */
export function objectOr(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** `value` if it is an array, else an empty one. */
export function listOr(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Writes a path as JavaScript would: `customData.pointDefinitions["my curve"][2]`. */
export function formatPath(path: JsonPath): string {
  const steps = path.map((step, index) => {
    if (typeof step === 'number' || !/^[A-Za-z_]\w*$/.test(step)) return `[${JSON.stringify(step)}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join('');
}

import { below, pick } from './mutate-bytes.js';

// As text, since JSON.stringify can write neither 1e999 nor very deep nesting.
const EDGE_VALUES = [
  ...['null', 'true', 'false', '0', '-0', '1', '-1', '0.5', '180', '1e-45', '1e-320', '1e9', '3.5e38', '1e308'],
  ...['1e999', '-1e999', '4294967296', '""', '"1.5"', '"__proto__"', '"constructor"', '"\\u001b[2J"', '"\\ud800"'],
  ...['[]', '[[]]', '{}', '[null]', '[[0,0],[1,0]]', '{"length":1e9}', '{"toString":1,"valueOf":1}'],
  `${'['.repeat(20_000)}${']'.repeat(20_000)}`,
];
const EDGE_KEYS = ['', 'constructor', 'toString', 'length'];
const HOLE = '\u0000hole';

/** Every [container, key] of a value. */
function slotsOf(root) {
  const slots = [[root, 0]];
  for (const [container, key] of slots) {
    const value = container[key];
    if (typeof value === 'object' && value !== null) for (const inner of Object.keys(value)) slots.push([value, inner]);
  }
  return slots;
}

function mutateSlot([container, key], [donor, donorKey], random) {
  const borrowed = structuredClone(donor[donorKey]);
  const value = container[key];
  const choice = below(random, 8);
  if (choice === 0 && Array.isArray(container)) container.splice(key, 1);
  else if (choice === 0) delete container[key];
  else if (choice === 1 && Array.isArray(container)) container.splice(key, 0, borrowed);
  else if (choice === 1) container[random() < 0.2 ? pick(random, EDGE_KEYS) : donorKey] = value;
  else if (choice === 2) container[key] = borrowed;
  else if (choice === 3) container[key] = [value];
  else if (choice < 6 && typeof value === 'number') container[key] = value * pick(random, [-1, 0.5, 1.001, 3, 1e4]);
  else if (choice < 6 && typeof value === 'string')
    container[key] = value + pick(random, ['.x', '.wz', '.s2', '.', 'X']);
  else container[key] = HOLE;
}

/** Changes `count` values of a JSON text, keeping it valid JSON. */
export function mutateJson(input: Uint8Array, other: Uint8Array, count: number, random: () => number): Uint8Array {
  const parse = (bytes) => [JSON.parse(new TextDecoder().decode(bytes))];
  const root = parse(input);
  const donors = slotsOf(parse(other));
  for (let done = 0; done < count; done++) mutateSlot(pick(random, slotsOf(root)), pick(random, donors), random);
  const text = JSON.stringify(root[0] ?? null).replaceAll(JSON.stringify(HOLE), () => pick(random, EDGE_VALUES));
  return new TextEncoder().encode(text);
}

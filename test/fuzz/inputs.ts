import { seededRandom } from '../../bench/harness/random.js';
import { below, mutateBytes, pick } from './mutate-bytes.js';
import { mutateJson } from './mutate-json.js';

function isJson(bytes: Uint8Array) {
  try {
    JSON.parse(new TextDecoder().decode(bytes));
    return true;
  } catch {
    return false;
  }
}

/** Input number `index` of a run. It depends on nothing else, so that any one can be made again. */
export function inputAt(format: 'bytes' | 'json', seeds: Uint8Array[], seed: number, index: number): Uint8Array {
  const random = seededRandom(seededRandom(seed)() * 2 ** 32 + seededRandom(index)() * 2 ** 32);
  const count = 1 + below(random, pick(random, [1, 3, 10]));
  let input = pick(random, seeds);
  const other = pick(random, seeds);
  if (format === 'json' && random() < 0.85 && isJson(input) && isJson(other)) {
    return mutateJson(input, other, count, random);
  }
  for (let done = 0; done < count; done++) input = mutateBytes(input, other, random);
  return input;
}

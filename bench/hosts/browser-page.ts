import { adapterName } from '../../bindings/cli/webgpu/adapter-name.js';
import type { Environment } from '../harness/case.js';
import { BARE_ENVIRONMENT, runCase } from '../harness/run.js';
import { cases } from '../suites/index.js';
import type { Request } from './host.js';

const environment: Environment = {
  ...BARE_ENVIRONMENT,
  async device() {
    const adapter = await navigator.gpu?.requestAdapter();
    return adapter ? { device: await adapter.requestDevice(), name: adapterName(adapter.info) } : undefined;
  },
};

export function run({ name, ...options }: Request) {
  const [benchCase] = cases.filter((candidate) => candidate.name === name);
  return runCase(benchCase, environment, options);
}

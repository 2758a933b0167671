import type { Environment } from '../harness/case.js';
import { BARE_ENVIRONMENT, runCase } from '../harness/run.js';
import { caseNamed } from '../suites/index.js';
import { openDevice } from './device.js';
import type { Request } from './host.js';

const environment: Environment = {
  ...BARE_ENVIRONMENT,
  threeFrames: () => import('../baselines/three/frames.js'),
  device: () => openDevice(navigator.gpu),
};

export function run({ name, ...options }: Request) {
  return runCase(caseNamed(name), environment, options);
}

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { type CaseResult, runCase } from '../harness/run.js';
import { caseNamed } from '../suites/index.js';
import type { Host } from './host.js';
import { nodeEnvironment } from './node-environment.js';

export const nodeHost: Host = {
  runtime: `Node ${process.versions.node} (V8 ${process.versions.v8})`,
  async run(request) {
    const child = fork(new URL('node-child.ts', import.meta.url), [JSON.stringify(request)]);
    let answer: { result?: CaseResult } | undefined;
    child.on('message', (message) => {
      answer = message as typeof answer;
    });
    await once(child, 'close');
    if (answer === undefined) throw new Error(`${request.name} failed`);
    return answer.result;
  },
};

const LARGE_SIZE = 65536;

/** Where nothing is timed, large cases can be a quarter of their size, and all can share their optimised code. */
export const checkingHost: Host = {
  runtime: nodeHost.runtime,
  run({ name, ...options }) {
    const whole = caseNamed(name);
    return runCase(
      { ...whole, size: whole.checkSize ?? (whole.size >= LARGE_SIZE ? whole.size / 4 : whole.size) },
      nodeEnvironment,
      options,
    );
  },
};

import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { CaseResult } from '../harness/run.js';
import type { Host } from './host.js';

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

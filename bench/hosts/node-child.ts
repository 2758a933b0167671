import { getHeapStatistics } from 'node:v8';
import { runCase } from '../harness/run.js';
import { caseNamed } from '../suites/index.js';
import type { Request } from './host.js';
import { nodeEnvironment } from './node-environment.js';

const { name, ...options }: Request = JSON.parse(process.argv[2]);
const heapUsed = () => getHeapStatistics().used_heap_size;
const result = await runCase(caseNamed(name), nodeEnvironment, { ...options, heapUsed });
// A GPU device would keep the process alive.
process.send?.({ result }, () => process.exit());

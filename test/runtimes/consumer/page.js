import { smoke } from './smoke.js';

globalThis.outcome = smoke().catch((error) => `${error.code}: ${error.message}`);

// `node --import ./scripts/loader/register.js FILE.ts` runs this project's TypeScript on Node 20.
import { register } from 'node:module';

register('./hooks.js', import.meta.url);

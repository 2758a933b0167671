import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { PAGE_NAME, type Site, USER_FOLDER } from './site.js';

const HOST = '127.0.0.1';
/** A foreign site can point its own name at 127.0.0.1, but the browser then sends that name. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
};
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

function answer(response: ServerResponse, status: number, text: string, type = 'text/plain'): void {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(text);
}

function requestedName(url: string): string | undefined {
  try {
    return decodeURIComponent(url.slice(1).split('?')[0]) || PAGE_NAME;
  } catch {
    return undefined;
  }
}

async function respond(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!OWN_HOST.test(request.headers.host ?? '')) return answer(response, 403, `Open this page at ${HOST}.\n`);
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return answer(response.setHeader('allow', 'GET, HEAD'), 405, 'Only GET and HEAD are allowed.\n');
  }
  const name = requestedName(request.url ?? '/') ?? '';
  if (name === PAGE_NAME) return answer(response, 200, site.page, 'text/html');
  // A name is only ever looked up, never made into a path. Opening anew lets a reload show a saved file.
  const source = site.files.get(name);
  const file = typeof source === 'string' ? await open(source).catch(() => undefined) : await source?.();
  if (file === undefined) return answer(response, 404, 'Not found.\n');
  const type = name.startsWith(USER_FOLDER) ? undefined : TYPES[extname(name)];
  response.writeHead(200, { ...HEADERS, 'content-type': type ?? 'application/octet-stream' });
  await pipeline(file instanceof Uint8Array ? [file] : file.createReadStream(), response);
}

/** Serves until the process ends. Returns the page's address. */
export async function serveSite(site: Site, port: number): Promise<string> {
  const server = createServer((request, response) => respond(site, request, response).catch(() => response.destroy()));
  await once(server.listen(port, HOST), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new Error(`port ${port} is in use; choose another with --port`) : error;
  });
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}

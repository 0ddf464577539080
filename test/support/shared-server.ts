import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { IS_ROOT, startServer } from './server.js';

/** Root reads everything, so permissions only show under another account. */
export const AS_ORDINARY_USER = IS_ROOT ? ['--user', 'nobody'] : [];

/** One server for all the tests of a block. */
export function sharedServer(args, options = {}) {
  const server = {};
  beforeAll(async () => {
    Object.assign(server, await startServer(args, options));
  });
  afterAll(() => server.close());
  return server;
}

/** A server that ends with the current test. */
export async function ownServer(args, options = {}) {
  const server = await startServer(args, options);
  onTestFinished(() => server.close());
  return server;
}

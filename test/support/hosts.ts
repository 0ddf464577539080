import { tmpdir } from 'node:os';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { toolsOf } from './server.js';

/** Starts a server from its set-up as a desktop host does: in another folder, with no useful PATH. */
export async function startAsHost({ command, args }) {
  const client = new Client({ name: 'host', version: '0' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, cwd: tmpdir(), env: { PATH: '' }, stderr: 'ignore' }));
  return toolsOf(client);
}

import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** The tools as the built server lists them to an agent. */
export async function listedTools() {
  const dist = fileURLToPath(new URL('../dist', import.meta.url));
  const args = [`${dist}/treeline.cjs`, dist, '--log-level', 'error'];
  const client = new Client({ name: 'scripts', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const { tools } = await client.listTools();
  await client.close();
  return tools;
}

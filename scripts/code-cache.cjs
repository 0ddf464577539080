// Takes a server through its handshake, then saves the code that V8 compiled on the way.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { PassThrough } = require('node:stream');
const { loadBundle } = require('../dist/treeline.cjs');

const dist = join(__dirname, '../dist');
const clientInfo = { name: 'build', version: '0' };
const messages = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
  { id: 3, method: 'tools/call', params: { name: 'list_directory', arguments: { path: dist } } },
];

const input = new PassThrough();
const output = new PassThrough();
Object.defineProperties(process, { stdin: { value: input }, stdout: { value: output } });
delete process.env.SUDO_USER;
process.argv = [process.execPath, 'treeline', dist, '--log-level', 'error'];

const { script, run } = loadBundle();
output.on('data', (chunk) => {
  if (!chunk.includes('"id":3')) return;
  writeFileSync(join(dist, 'cli.cache'), script.createCachedData());
  input.end();
});
run();
for (const message of messages) input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

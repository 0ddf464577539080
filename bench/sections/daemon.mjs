import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { userInfo } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf, TREELINE } from '../support/mcp.mjs';
import { figure, heading, median, msOf, output, row } from '../support/measure.mjs';
import { HOME, sourceTree } from '../support/trees.mjs';

const CLIENTS = 50;
const SECONDS = 30;

function caller(url, token, path) {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2025-11-25',
  };
  const agent = new Agent({ keepAlive: true });
  const calls = [
    ['list_directory', { path }],
    ['files_find', { name: '*.md' }],
    ['get_file_info', { path }],
  ];
  let id = 0;
  return async () => {
    const [name, args] = calls[++id % calls.length];
    const sent = request(url, { method: 'POST', headers, agent });
    sent.end(JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } }));
    const [response] = await once(sent, 'response');
    const body = await text(response);
    assert(response.statusCode === 200 && body.includes('"content"') && !body.includes('"isError"'), body);
  };
}

export default async function daemon() {
  const path = await sourceTree(100);
  const [tokens, audit] = [`${HOME}/tokens.json`, `${HOME}/audit.log`];
  const token = output(process.execPath, TREELINE, 'token', 'add', userInfo().username, '--tokens', tokens).trim();
  const flags = ['--http', '0', '--tokens', tokens, '--audit-log', audit, '--rate', '1000000'];
  const child = spawn(process.execPath, [TREELINE, 'serve', ...flags, path], { stdio: ['ignore', 'ignore', 'pipe'] });
  try {
    const { url } = JSON.parse((await once(child.stderr, 'data'))[0]);
    const end = performance.now() + SECONDS * 1000;
    const times = [];
    const memory = [];
    const client = async (call) => {
      while (performance.now() < end) times.push(await msOf(call));
    };
    const sample = async () => {
      for (; performance.now() < end; await sleep(1000)) memory.push(memoryOf(child.pid));
    };
    await Promise.all([sample(), ...Array.from({ length: CLIENTS }, () => client(caller(url, token, path)))]);
    times.sort((a, b) => a - b);
    heading(`Daemon, ${CLIENTS} clients for ${SECONDS} s`, [
      'Calls a second',
      'Median',
      'p99',
      'Errors',
      'Memory, 10 to 20 s',
      'Memory, 20 to 30 s',
    ]);
    const at = (share) => `${figure(times[Math.floor(times.length * share)])} ms`;
    const held = (from) => `${figure(median(memory.slice(from, from + 10)))} MB`;
    // A failed call throws, and ends the benchmark.
    row(figure(times.length / SECONDS), at(0.5), at(0.99), 'none', held(10), held(20));
  } finally {
    child.kill();
    for (const file of [tokens, audit]) rmSync(file, { force: true });
  }
}

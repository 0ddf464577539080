// Runs the MCP conformance suite's generic server scenarios against the built daemon. Needs Node 22 or later.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const SUITE = '@modelcontextprotocol/conformance@0.2.0-alpha.12';
const BIN = fileURLToPath(new URL('../dist/treeline.cjs', import.meta.url));

// The others call tools, prompts and resources that only the suite's own example server has.
const SCENARIOS = {
  '2025-11-25': [
    'server-initialize',
    'server-session-lifecycle',
    'ping',
    'tools-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ],
  '2026-07-28': [
    'server-stateless',
    'tools-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
    'caching',
    'http-header-validation',
  ],
};

// Some checks inside those scenarios need the same, or list a kind of thing that Treeline does not declare.
const NOT_APPLICABLE =
  /^Not testable: server does not list the diagnostic tool|^(prompts|resources)\S*\/list returned JSON-RPC error -32601/;

function listeningUrl(daemon) {
  return new Promise((resolve, reject) => {
    daemon.on('exit', () => reject(new Error('The daemon ended before it listened.')));
    createInterface({ input: daemon.stderr }).on('line', (line) => {
      if (line.includes('"msg":"listening"')) resolve(JSON.parse(line).url);
      else if (!line.includes('"msg":"audit"')) console.error(line);
    });
  });
}

/** The suite cannot send a token. Everything else, Host and Origin included, passes through unchanged. */
async function startProxy(url, token) {
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const forwarded = request(url, { method: incoming.method, path: incoming.url, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    forwarded.on('error', (error) => outgoing.destroy(error));
    outgoing.on('close', () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}

/** The checks that one scenario made. */
async function checksOf(url, version, scenario) {
  const results = mkdtempSync(join(folder, 'results-'));
  const options = ['--url', url, '--scenario', scenario, '--spec-version', version, '--output-dir', results];
  const suite = spawn('npm', ['exec', '--yes', '--loglevel=error', '--', SUITE, 'server', ...options], {
    cwd: folder,
    env: { ...process.env, PATH: dirname(process.execPath) + delimiter + process.env.PATH },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(suite, 'exit');
  return readdirSync(results).flatMap((run) => JSON.parse(readFileSync(join(results, run, 'checks.json'), 'utf8')));
}

async function passes(url, version, scenario) {
  const checks = await checksOf(url, version, scenario);
  const passed = checks.filter(({ status }) => status === 'SUCCESS');
  const unmet = checks.filter(({ status }) => status === 'FAILURE');
  const failed = unmet.filter(({ errorMessage }) => !NOT_APPLICABLE.test(errorMessage));
  console.log(
    `${version} ${scenario}: ${passed.length} passed, ${failed.length} failed, ${unmet.length - failed.length} not applicable`,
  );
  for (const { id, errorMessage } of failed) console.log(`  ${id}: ${errorMessage}`);
  return passed.length > 0 && failed.length === 0;
}

if (Number.parseInt(process.versions.node, 10) < 22) throw new Error('The conformance suite needs Node 22 or later.');
const folder = mkdtempSync(join(tmpdir(), 'treeline-conformance-'));
const tokens = ['--tokens', join(folder, 'tokens.json')];
const token = execFileSync(process.execPath, [BIN, 'token', 'add', userInfo().username, ...tokens], { stdio: 'pipe' });
const daemon = spawn(process.execPath, [BIN, 'serve', '--http', '0', ...tokens, folder], {
  stdio: ['ignore', 'ignore', 'pipe'],
});
process.on('exit', () => {
  daemon.kill('SIGKILL');
  rmSync(folder, { recursive: true });
});
const proxy = await startProxy(await listeningUrl(daemon), token.toString().trim());
const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
let isConformant = true;
for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) isConformant = (await passes(url, version, scenario)) && isConformant;
}
process.exit(isConformant ? 0 : 1);

// Has the MCP Inspector lint the tool schemas, in both protocol eras. It exits 0 on a warning; this does not.
import { spawnSync } from 'node:child_process';

const INSPECTOR = '@modelcontextprotocol/inspector@2.19.0';

for (const era of ['legacy', 'modern']) {
  const npm = [process.env.npm_execpath, 'exec', '--yes', '--loglevel=error', `--package=${INSPECTOR}`, '--'];
  const server = [process.execPath, 'dist/treeline.cjs', '.', '--log-level', 'error'];
  const flags = ['--method', 'tools/list', '--strict', '--advertise-apps', '--protocol-era', era];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...npm, 'mcp-inspector', '--cli', ...server, '--', ...flags],
    { encoding: 'utf8' },
  );
  if (status === 0 && stderr === '') console.log(`${era}: no findings in ${JSON.parse(stdout).tools.length} tools`);
  else {
    console.error(`${era}: the Inspector exited with ${status}\n${stderr}`);
    process.exitCode = 1;
  }
}

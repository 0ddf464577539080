// `npm test`: sets up whatever is missing, builds, and runs the tests. Its arguments go to Vitest.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** Without one of these, the tests that need it are skipped. */
const DEBIAN_PACKAGES = ['bindfs', 'chromium', 'fonts-dejavu-core', 'fuse3', 'git', 'openssl', 'procps', 'strace'];
const VITEST = 'node_modules/vitest/vitest.mjs';

function run(command, args, env = {}) {
  return spawnSync(command, args, { stdio: 'inherit', env: { ...process.env, ...env } }).status ?? 1;
}

function runNodeOrExit(...args) {
  const status = run(process.execPath, args);
  if (status !== 0) process.exit(status);
}

function isInstalled(name) {
  return spawnSync('dpkg-query', ['--status', name], { encoding: 'utf8' }).stdout?.includes(' ok installed');
}

function installDebianPackages() {
  const missing = DEBIAN_PACKAGES.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const apt = (...args) => run('apt-get', ['-qq', ...args], { DEBIAN_FRONTEND: 'noninteractive' }) === 0;
  const isRoot = process.geteuid() === 0;
  if (isRoot) apt('update');
  if (isRoot && apt('install', '-y', '--no-install-recommends', ...missing)) return;
  console.error(`Not installed: ${missing.join(', ')}. Tests that need them are skipped.`);
}

if (existsSync('/etc/debian_version')) installDebianPackages();
// `npm ci` builds too.
runNodeOrExit(process.env.npm_execpath, ...(existsSync(VITEST) ? ['run', '-s', 'build'] : ['ci', '--include=dev']));
runNodeOrExit(VITEST, 'run', ...process.argv.slice(2));

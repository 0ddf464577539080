import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

const made = [];
afterAll(() => {
  for (const folder of made.splice(0)) remove(folder);
});

/** Also trees past PATH_MAX and folders without permissions, which node:fs cannot remove. */
export function remove(folder) {
  if (process.platform === 'win32') rmSync(folder, { recursive: true, force: true });
  else execFileSync('sh', ['-c', 'rm -rf "$0" 2>/dev/null || { chmod -R u+rwX "$0"; rm -rf "$0"; }', folder]);
}

/**
 * A folder that every account can enter, removed when the test file ends. In `files`, a path that ends
 * in `/` is a folder, `{ link }` is a symlink, and anything else is a file's content.
 */
export function makeTree(files = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'treeline-'))).replaceAll('\\', '/');
  made.push(root);
  chmodSync(root, 0o755);
  addFiles(root, files);
  return root;
}

export function addFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (typeof content?.link === 'string') symlinkSync(content.link, path);
    else if (!name.endsWith('/')) writeFileSync(path, content);
  }
}

// Imports point down the list of layers, and only disk/ and the jobs touch explored paths.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const LAYERS = 'cli server library tools treemap reply queries walk access filters disk base'.split(' ');
const NO_FILE_ACCESS = ['library', 'tools', 'reply', 'access', 'filters', 'base'];

const problems = [];
for (const name of readdirSync('src', { recursive: true })) {
  const file = name.replaceAll('\\', '/');
  if (!file.endsWith('.ts')) continue;
  const layer = file.split('/')[0];
  if (!LAYERS.includes(layer)) problems.push(`src/${file} is in no layer`);
  for (const [, target] of readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import\(|require\()'([^']+)'/g)) {
    const other = target.startsWith('.') ? posix.join(posix.dirname(file), target).split('/')[0] : layer;
    if (LAYERS.indexOf(other) < LAYERS.indexOf(layer)) problems.push(`src/${file} imports upwards: ${target}`);
    if (target.startsWith('node:fs') && NO_FILE_ACCESS.includes(layer)) problems.push(`src/${file} imports ${target}`);
  }
}
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;

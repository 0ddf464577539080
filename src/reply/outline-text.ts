import type { Bytes } from '../base/bytes.js';
import { forLine } from '../base/escapes.js';
import type { FileGroup } from '../queries/overview/files.js';
import type { OutlineFolder } from '../queries/overview/outline.js';
import { counted, humanSize, shortened } from './format.js';

const LONGEST_NAME = 120;
const NAMES_OF_REST_BYTES = 140;

export function outlineText(top: OutlineFolder, paintFolder: (text: string) => string): string {
  const lines: string[] = [];
  const add = (folder: OutlineFolder, indent: string): void => {
    const isOpen = folder.folders.length > 0 || folder.own !== undefined;
    const name = indent === '' ? forLine(folder.name).replace(/\/$/, '') : nameOf(folder.name);
    lines.push(`${indent}${paintFolder(`${name}/`)}  ${summary(folder, isOpen)}`);
    if (folder.own) lines.push(`${indent}  ${ownFiles(folder, folder.own)}`);
    for (const child of folder.folders) add(child, `${indent}  `);
    if (folder.rest && isOpen) lines.push(`${indent}  ${restOf(folder.rest)}`);
  };
  add(top, '');
  return lines.join('\n');
}

function nameOf(name: Bytes): string {
  return shortened(forLine(name), LONGEST_NAME);
}

function summary(folder: OutlineFolder, isOpen: boolean): string {
  const { files, bytes, types, skipped, rest, landmarks } = folder;
  if (skipped) return `(${skipped})`;
  const inside = rest && !isOpen ? ` in ${counted(rest.count, 'folder')}` : '';
  if (files === 0) return rest || isOpen ? `0 files${inside}` : '(empty)';
  const isUniform = types.length === 1 && types[0][1] === files;
  const kinds = types.map(([extension, count]) => nameOf(extension) + (isUniform ? '' : ` ${count}`)).join(', ');
  const marks = folder.own || landmarks.length === 0 ? '' : ` [${landmarks.map(nameOf).join(', ')}]`;
  const folders = rest && !isOpen ? `, ${counted(rest.count, 'subfolder')}` : '';
  return `${counted(files, 'file')}, ${humanSize(bytes)}${folders}${kinds ? ` (${kinds})` : ''}${marks}`;
}

function ownFiles({ largest }: OutlineFolder, groups: FileGroup[]): string {
  const names = groups.map(({ pattern, count }) => {
    if (pattern === '*') return `+${count} more`;
    return count === 1 ? nameOf(pattern) : `${nameOf(pattern)} ×${count}`;
  });
  return `· ${names.join(', ')}${largest ? `; largest ${nameOf(largest.name)} ${humanSize(largest.size)}` : ''}`;
}

function restOf({ count, files, bytes, names }: NonNullable<OutlineFolder['rest']>): string {
  let room = NAMES_OF_REST_BYTES;
  const shown = names.map((name) => `${nameOf(name)}/`).filter((name) => (room -= name.length + 2) >= 0);
  const list = [...shown, ...(shown.length < count ? ['…'] : [])].join(', ');
  return `+${counted(count, 'folder')}, ${counted(files, 'file')}, ${humanSize(bytes)}: ${list}`;
}

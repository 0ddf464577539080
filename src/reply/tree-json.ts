/** directory_tree's text: what `JSON.stringify(entries, null, 2)` would give, cut shallow-first to a size. */
import { forJson } from '../base/escapes.js';
import type { TreeNode } from '../queries/tree.js';
import { wireSize } from './size.js';

const indents: string[] = [];

function indent(level: number): string {
  indents[level] ??= `\n${'  '.repeat(level)}`;
  return indents[level];
}

export function treeJson(nodes: readonly TreeNode[], level = 0): string {
  if (nodes.length === 0) return '[]';
  let text = '[';
  for (const [at, node] of nodes.entries()) {
    const children = node.children && treeJson(node.children, level + 2);
    text += `${at > 0 ? ',' : ''}${entryJson(node, children, level + 1)}`;
  }
  return `${text}${indent(level)}]`;
}

function entryJson({ name, omitted }: TreeNode, children: string | undefined, level: number): string {
  const inner = indent(level + 1);
  const head = `${indent(level)}{${inner}"name": ${JSON.stringify(forJson(name))},${inner}"type": `;
  if (children === undefined) return `${head}"file"${indent(level)}}`;
  const cut = omitted > 0 ? `,${inner}"omitted": ${omitted}` : '';
  return `${head}"directory",${inner}"children": ${children}${cut}${indent(level)}}`;
}

/** A folder being filled: `copy` gets the entries of `source` one at a time. */
interface Filling {
  source: TreeNode;
  copy: TreeNode & { children: TreeNode[] };
}

/** A copy that fits in `room`: whole levels while they fit, then the same number of entries for each folder. */
export function fitTree(root: TreeNode, room: number): TreeNode {
  const top = emptyCopy(root);
  let left = room - wireSize('[]');
  let folders: Filling[] = [{ source: root, copy: top }];
  for (let level = 1; folders.length > 0; level += 2) {
    const below: Filling[] = [];
    for (let round = 0; ; round++) {
      folders = folders.filter(({ source }) => round < (source.children as TreeNode[]).length);
      if (folders.length === 0) break;
      for (const { source, copy } of folders) {
        const child = (source.children as TreeNode[])[round];
        const childCopy = child.children ? emptyCopy(child) : child;
        const closing = round === 0 ? indent(level - 1) : ',';
        const refund = copy.omitted === 1 && level > 1 ? `,${indent(level - 1)}"omitted": 1` : '';
        left -= wireSize(entryJson(childCopy, child.children && '[]', level) + closing) - wireSize(refund);
        if (left < 0) return top;
        copy.children.push(childCopy);
        copy.omitted--;
        if (child.children) below.push({ source: child, copy: childCopy as Filling['copy'] });
      }
    }
    folders = below;
  }
  return top;
}

function emptyCopy({ name, children = [], omitted }: TreeNode): Filling['copy'] {
  return { name, children: [], omitted: omitted + children.length };
}

/** How many directories below `root` were cut. */
export function countCut(root: TreeNode): number {
  return (root.children ?? []).reduce((count, child) => count + (child.omitted > 0 ? 1 : 0) + countCut(child), 0);
}

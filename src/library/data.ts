/** Turns the queries' results, whose names are bytes, into the library's, whose names are text. */
import { forData } from '../base/escapes.js';
import type { Details } from '../queries/details.js';
import type { Info } from '../queries/info.js';
import type { OutlineFolder } from '../queries/overview/outline.js';
import type { TreeNode } from '../queries/tree.js';
import type { Omissions, Tally } from '../walk/omissions.js';
import type { FileDetails, FileInfo, FolderSummary, Omission, TreeEntry } from './types.js';

export function toOmissions(omissions: Omissions): Omission[] {
  return (Object.entries(omissions) as [Omission['kind'], Tally][]).flatMap(([kind, { paths }]) =>
    Array.from(paths, ([path, reason]) => ({ path: forData(path), kind, ...(reason && { reason }) })),
  );
}

export function toTreeEntry({ name, children, omitted }: TreeNode): TreeEntry {
  if (!children) return { name: forData(name), type: 'file' };
  return {
    name: forData(name),
    type: 'directory',
    children: children.map(toTreeEntry),
    ...(omitted > 0 && { omitted }),
  };
}

export function toFolderSummary({
  name,
  files,
  bytes,
  types,
  landmarks,
  skipped,
  folders,
  rest,
}: OutlineFolder): FolderSummary {
  return {
    ...{ name: forData(name), files, bytes, ...(skipped && { skipped }) },
    types: Object.fromEntries(types.map(([extension, count]) => [forData(extension), count])),
    landmarks: landmarks.map(forData),
    folders: folders.map(toFolderSummary),
    otherFolders: rest?.count ?? 0,
  };
}

export function toFileDetails({ name, type, mode, links, owner, group, size, modified, target }: Details): FileDetails {
  return {
    name: forData(name),
    type,
    mode,
    links,
    owner,
    group,
    size,
    mtimeMs: modified,
    ...(target && { target: forData(target) }),
  };
}

export function toFileInfo(info: Info): FileInfo {
  const { accessed, changed, created, mediaType } = info;
  return { ...toFileDetails(info), atimeMs: accessed, ctimeMs: changed, birthtimeMs: created, mediaType };
}

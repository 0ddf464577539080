/**
 * Chooses what an overview shows. Every possible line (a folder, or a folder's own files) gets a worth,
 * mostly its share of the tree's content, and the outline of size n is the n worthiest.
 */
import { type Bytes, compareBytes } from '../../base/bytes.js';
import { type FileGroup, groupFiles, landmarksIn } from './files.js';
import type { Surveyed } from './survey.js';

const FILE_SHARE_WEIGHT = 0.75;
/** Worth is multiplied by this for each level down: a newcomer needs breadth first. */
const LEVEL_DECAY = 0.45;
/** The hundredth sibling says less than the first. */
const SIBLING_DECAY = 0.04;
const GROUPS_AT_TOP = 30;
const GROUPS_BELOW = 10;
const MOST_LANDMARKS = 3;
const MOST_NAMES_OF_REST = 12;

export interface OutlineFolder {
  /** A chain of folders that hold only each other is one name: `src/main/java`. */
  name: Bytes;
  files: number;
  bytes: number;
  types: [Bytes, number][];
  skipped?: string;
  /** Its own files. Absent when there was no room, and `landmarks` then names the important ones. */
  own?: FileGroup[];
  landmarks: Bytes[];
  /** A file that takes most of the space of its own files. */
  largest?: { name: Bytes; size: number };
  folders: OutlineFolder[];
  /** The subfolders without a line of their own, with the names of the largest. */
  rest?: { count: number; files: number; bytes: number; names: Bytes[] };
}

interface Item {
  name: Bytes;
  node: Surveyed;
  worth: number;
  depth: number;
  /** The step at which its line, and the line of its own files, are shown. */
  shownAt: number;
  ownShownAt: number;
  /** Worthiest first. */
  children?: Item[];
  groups?: FileGroup[];
  landmarks?: Bytes[];
}

interface Step {
  worth: number;
  take(step: number): void;
}

export class Outliner {
  /** How many lines can be asked for, beside the first. */
  readonly size: number;
  private readonly top: Item;

  constructor(
    private readonly root: Surveyed,
    mostLines: number,
  ) {
    this.top = { name: root.name, node: root, worth: 1, depth: 0, shownAt: 0, ownShownAt: Number.POSITIVE_INFINITY };
    const open: Step[] = [];
    this.offerInside(this.top, open);
    let step = 0;
    while (open.length > 0 && step < mostLines) {
      const best = open.reduce((most, other, index) => (other.worth > open[most].worth ? index : most), 0);
      open.splice(best, 1)[0].take(++step);
    }
    this.size = step;
  }

  outline(lines: number, item = this.top): OutlineFolder {
    const { node, name, children = [] } = item;
    const shown = children.filter((child) => child.shownAt <= lines);
    const rest = children.slice(shown.length);
    const showsOwn = item.ownShownAt <= lines;
    if (showsOwn) item.groups ??= groupFiles(node.own, item.depth === 0 ? GROUPS_AT_TOP : GROUPS_BELOW);
    item.landmarks ??= landmarksIn(node.own).slice(0, MOST_LANDMARKS);
    const isLopsided =
      node.largest && node.largest.size > node.ownBytes / 2 && node.largest.size > this.root.bytes / 50;
    const sum = (field: 'files' | 'bytes'): number => rest.reduce((total, child) => total + child.node[field], 0);
    const names = rest.slice(0, MOST_NAMES_OF_REST).map((child) => child.name);
    return {
      ...{ name, files: node.files, bytes: node.bytes, types: node.types, skipped: node.skipped },
      own: showsOwn ? item.groups : undefined,
      landmarks: item.landmarks,
      largest: showsOwn && isLopsided && node.ownFiles > 1 ? node.largest : undefined,
      folders: shown.sort((a, b) => compareBytes(a.name, b.name)).map((child) => this.outline(lines, child)),
      rest: rest.length > 0 ? { count: rest.length, files: sum('files'), bytes: sum('bytes'), names } : undefined,
    };
  }

  private offerInside(item: Item, open: Step[]): void {
    const { node, depth } = item;
    const children = node.folders.map((folder) => this.itemFor(folder, item));
    item.children = children.sort((a, b) => b.worth - a.worth || compareBytes(a.name, b.name));
    const offerChild = (index: number): void => {
      const child = children[index];
      if (!child) return;
      const take = (step: number): void => {
        child.shownAt = step;
        offerChild(index + 1);
        this.offerInside(child, open);
      };
      open.push({ worth: child.worth / (1 + index * SIBLING_DECAY), take });
    };
    offerChild(0);
    if (node.ownFiles === 0) return;
    const worth = depth === 0 ? 2 : Math.sqrt(this.share(node.ownFiles, node.ownBytes)) * LEVEL_DECAY ** depth;
    open.push({ worth, take: (step) => (item.ownShownAt = step) });
  }

  private itemFor(folder: Surveyed, parent: Item): Item {
    let { name } = folder;
    let node = folder;
    while (node.own === '' && node.folders.length === 1 && !node.folders[0].skipped) {
      node = node.folders[0];
      name += `/${node.name}`;
    }
    // Even an empty or ignored folder is worth a line near the top.
    const share = Math.sqrt(this.share(node.files, node.bytes)) + (parent.depth === 0 ? 0.1 : 0.005);
    const never = Number.POSITIVE_INFINITY;
    return {
      name,
      node,
      worth: share * LEVEL_DECAY ** parent.depth,
      depth: parent.depth + 1,
      shownAt: never,
      ownShownAt: never,
    };
  }

  private share(files: number, bytes: number): number {
    const { root } = this;
    return (FILE_SHARE_WEIGHT * files) / (root.files || 1) + ((1 - FILE_SHARE_WEIGHT) * bytes) / (root.bytes || 1);
  }
}

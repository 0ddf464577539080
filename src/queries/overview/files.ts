import { type Bytes, compareBytes } from '../../base/bytes.js';
import { type Entries, forEachEntry } from '../../base/entries.js';
import { extensionOf } from '../../filters/type.js';

const LEAST_LOOK_ALIKES = 5;
const LANDMARKS = [
  /^readme(\.|$)/i,
  /^(package\.json|cargo\.toml|go\.mod|pyproject\.toml|setup\.py|pom\.xml|build\.gradle(\.kts)?|gemfile|composer\.json)$/i,
  /^(mix\.exs|pubspec\.yaml|package\.swift|deno\.json|cmakelists\.txt|meson\.build|makefile|pnpm-workspace\.yaml)$|\.(sln|csproj)$/i,
  /^(agents|claude|contributing|architecture)\.md$|^(dockerfile|(docker-)?compose\.ya?ml)$/i,
];
const ENTRY_POINT = /^(index|main|lib|mod|app|__main__)\.[a-z]+$/;

/** One file, or several that look alike, such as `IMG_#.jpg`, where `#` stands for digits. */
export interface FileGroup {
  pattern: Bytes;
  count: number;
}

export function landmarksIn(files: Entries): Bytes[] {
  return namesIn(files)
    .filter((name) => landmarkRank(name) < LANDMARKS.length)
    .sort(byImportance);
}

/** A folder's own files in at most `most` groups, landmarks first. What is left is the last group, `*`. */
export function groupFiles(files: Entries, most: number): FileGroup[] {
  const names = namesIn(files).sort(byImportance);
  const isNotable = (name: Bytes): boolean => landmarkRank(name) < LANDMARKS.length || ENTRY_POINT.test(name);
  const byShape = Array.from(bucket(names, (name) => (isNotable(name) ? name : shapeOf(name))));
  const series = byShape.filter(([, members]) => members.length >= LEAST_LOOK_ALIKES).map(toGroup);
  let singles = byShape.flatMap(([, members]) => (members.length < LEAST_LOOK_ALIKES ? members : []));

  // Fold the commonest extensions, one at a time, until the rest can be named.
  const folded: FileGroup[] = [];
  const byExtension = Array.from(
    bucket(
      singles.filter((name) => !isNotable(name)),
      (name) => `*${extensionOf(name)}`,
    ),
  );
  for (const [pattern, members] of byExtension.sort((a, b) => b[1].length - a[1].length)) {
    if (singles.length + series.length + folded.length <= most || members.length < 3) break;
    if (pattern === '*') continue;
    folded.push(toGroup([pattern, members]));
    const taken = new Set(members);
    singles = singles.filter((name) => !taken.has(name));
  }
  const named = singles.map((pattern) => ({ pattern, count: 1 }));
  const notable = named.filter(({ pattern }) => isNotable(pattern));
  const groups = [...series, ...folded].sort((a, b) => b.count - a.count);
  const all = [...notable, ...groups, ...named.filter(({ pattern }) => !isNotable(pattern))];
  const rest = all.splice(most).reduce((count, group) => count + group.count, 0);
  return rest > 0 ? [...all, { pattern: '*', count: rest }] : all;
}

function namesIn(files: Entries): Bytes[] {
  const names: Bytes[] = [];
  forEachEntry(files, (name) => names.push(name));
  return names;
}

function landmarkRank(name: Bytes): number {
  const rank = LANDMARKS.findIndex((landmark) => landmark.test(name));
  return rank === -1 ? LANDMARKS.length : rank;
}

/** Dot files last. */
function byImportance(a: Bytes, b: Bytes): number {
  return Number(a[0] === '.') - Number(b[0] === '.') || compareBytes(a, b);
}

function shapeOf(name: Bytes): Bytes {
  const stem = name.slice(0, name.length - (/\.[a-z]\w*$/i.exec(name)?.[0].length ?? 0));
  return (
    stem.replace(/[0-9a-f]{8,}(-[0-9a-f]{4,})*|\d+/g, (run) => (/\d/.test(run) ? '#' : run)) + name.slice(stem.length)
  );
}

function bucket(names: Bytes[], keyOf: (name: Bytes) => Bytes): Map<Bytes, Bytes[]> {
  const buckets = new Map<Bytes, Bytes[]>();
  for (const name of names) {
    const key = keyOf(name);
    if (!buckets.get(key)?.push(name)) buckets.set(key, [name]);
  }
  return buckets;
}

function toGroup([pattern, members]: [Bytes, Bytes[]]): FileGroup {
  return { pattern, count: members.length };
}

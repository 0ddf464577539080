import type { CheckedPath } from '../../access/check.js';
import { paths } from '../../access/paths.js';
import { isSecret, Secrets } from '../../access/secrets.js';
import type { Bytes } from '../../base/bytes.js';
import { forEachEntry } from '../../base/entries.js';
import { compileGlob } from '../../filters/glob.js';
import type { Patterns } from '../../filters/patterns.js';
import type { Call } from '../../walk/call.js';
import { Walk, type WalkOptions } from '../../walk/walk.js';
import { Content, requireRegular } from '../content.js';
import type { Listed } from '../listed.js';
import { placeOf, requireReadable, startsOf, statusOf } from '../starts.js';

export interface FileOptions extends WalkOptions {
  /** A folder or one file. By default, every allowed directory. */
  path?: string;
  /** Only files whose path below the start matches. */
  glob?: string;
}

export interface SearchFile extends Listed {
  shown: Bytes;
}

interface State {
  glob: Patterns | undefined;
  secrets: Secrets;
}

/**
 * The files that count, in path order. All are listed before any is searched, so that the note about
 * secret files cannot depend on the pattern.
 */
export async function filesToSearch(call: Call, options: FileOptions): Promise<SearchFile[]> {
  const glob = options.glob === undefined ? undefined : compileGlob(options.glob);
  const files: SearchFile[] = [];
  const walk = new Walk<State>(
    call,
    { ...options, gitignore: options.gitignore ?? true },
    {
      visit(directory) {
        const { entries, state } = directory;
        if (state.glob && !state.glob.mayMatchAny(entries)) return;
        const place = placeOf(directory);
        const names: Bytes[] = [];
        forEachEntry(entries, (name, type) => {
          if (type !== 'f' || (state.glob && !state.glob.matches(name, false))) return;
          if (state.secrets.has(name)) call.omissions.secret.add(place.shownPrefix + name);
          else names.push(name);
        });
        for (const name of names.sort()) files.push({ place, name, type: 'f', shown: place.shownPrefix + name });
      },
      descend({ state }, name) {
        const inside = { glob: state.glob?.descend(name), secrets: state.secrets.descend(name) };
        return inside.glob?.isEmpty ? undefined : inside;
      },
    },
  );
  for (const start of await startsOf(call, options.path, true)) {
    if (statusOf(start).type !== 'd') files.push(...(await singleFile(call, start)));
    else await walk.run(start, { glob, secrets: Secrets.inside(call.policy, [start.given, start.real]) });
    if (options.path !== undefined) requireReadable(call, start);
  }
  return files.sort((a, b) => (a.shown < b.shown ? -1 : 1));
}

async function singleFile(call: Call, file: CheckedPath): Promise<SearchFile[]> {
  requireRegular(file);
  if (isSecret(call.policy, [file.given, file.real])) {
    call.omissions.secret.add(file.shown);
    return [];
  }
  // Fails the call if the file cannot be read: an empty answer would mislead.
  await Content.open(call, file);
  const place = { real: paths.parent(file.real), shownPrefix: '' };
  return [{ place, name: paths.baseName(file.real), type: 'f', shown: file.shown }];
}

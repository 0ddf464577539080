import type { EntryType } from '../base/entries.js';
import { invalid } from '../base/errors.js';

export const TYPE_NAMES: Record<EntryType, string> = {
  f: 'file',
  d: 'directory',
  l: 'symlink',
  b: 'block device',
  c: 'character device',
  p: 'FIFO',
  s: 'socket',
};

const SPELLINGS: Record<EntryType, RegExp> = {
  f: /^(f|files?)$/,
  d: /^(d|dirs?|directory|directories|folders?)$/,
  l: /^(l|links?|symlinks?)$/,
  b: /^(b|block( device)?)$/,
  c: /^(c|char|character( device)?)$/,
  p: /^(p|pipes?|fifos?)$/,
  s: /^(s|sockets?)$/,
};

/** The type letters in a list such as `f,l` or `directory`. */
export function parseTypes(text: string): string {
  const letters = Object.keys(SPELLINGS) as EntryType[];
  return text
    .split(',')
    .map((word) => {
      const letter = letters.find((one) => SPELLINGS[one].test(word.trim().toLowerCase()));
      if (!letter) throw invalid('type must be f (file), d (directory), l (symlink), b, c, p or s, or a comma list.');
      return letter;
    })
    .join('');
}

/** In lower case and with its dot; empty for `Makefile` and `.bashrc`. */
export function extensionOf(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot <= 0 || dot === name.length - 1 ? '' : name.slice(dot).replace(/[A-Z]+/g, (upper) => upper.toLowerCase());
}

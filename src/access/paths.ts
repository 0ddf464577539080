import nodePath, { type PlatformPath } from 'node:path';
import { type Bytes, isAscii } from '../base/bytes.js';

/** Text-only path logic. Its paths are absolute, use `/` on every platform, and end in one only at a root. */
export class Paths {
  readonly isWindows: boolean;

  constructor(private readonly platform: PlatformPath) {
    this.isWindows = platform.sep === '\\';
  }

  isAbsolute(path: Bytes): boolean {
    return this.platform.isAbsolute(path);
  }

  /** Resolves `.` and `..` in the text. */
  resolve(base: Bytes, path: Bytes): Bytes {
    const resolved = this.platform.resolve(base, path);
    return this.isWindows ? resolved.replaceAll('\\', '/') : resolved;
  }

  split(path: Bytes): { root: Bytes; parts: Bytes[] } {
    const { root } = this.platform.parse(path);
    const parts = path.slice(root.length).split('/');
    return { root, parts: parts.filter((part) => part !== '') };
  }

  parent(path: Bytes): Bytes {
    return this.platform.dirname(path);
  }

  baseName(path: Bytes): Bytes {
    return this.platform.basename(path);
  }

  /** By whole components: /var/log does not hold /var/logs. */
  holds(folder: Bytes, path: Bytes): boolean {
    if (folder === '/') return true;
    const [outer, inner] = this.isWindows ? [foldAscii(folder), foldAscii(path)] : [folder, path];
    return `${inner}/`.startsWith(outer.endsWith('/') ? outer : `${outer}/`);
  }
}

export function foldAscii(path: Bytes): Bytes {
  return isAscii(path) ? path.toLowerCase() : path.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());
}

export const paths = new Paths(nodePath);

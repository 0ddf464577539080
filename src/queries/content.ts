import type { CheckedPath } from '../access/check.js';
import { isSecret } from '../access/secrets.js';
import { failureAt } from '../base/errno.js';
import { TreelineError } from '../base/errors.js';
import { forLine } from '../base/escapes.js';
import { HEAD_BYTES, isBinary } from '../base/text.js';
import { extensionOf, TYPE_NAMES } from '../filters/type.js';
import type { Call } from '../walk/call.js';
import { type FilePart, isFailed } from '../walk/jobs.js';
import { statusOf } from './starts.js';

/** A regular file that may be read. Each read opens it anew, so no descriptor outlives a job. */
export class Content {
  readonly isBinary: boolean;

  private constructor(
    private readonly call: Call,
    readonly path: CheckedPath,
    private readonly first: FilePart,
  ) {
    this.isBinary = isBinary(first.bytes);
  }

  static async open(call: Call, path: CheckedPath): Promise<Content> {
    requireRegular(path);
    if (isSecret(call.policy, [path.given, path.real])) {
      const fix = 'Treeline reads such files only when started with --allow-secrets.';
      throw new TreelineError('SECRET_FILE', `${forLine(path.shown)} is a well-known secret file. ${fix}`);
    }
    return new Content(call, path, await readPart(call, path, 0, HEAD_BYTES));
  }

  get head(): Uint8Array {
    return this.first.bytes;
  }

  get statedSize(): number {
    return this.first.size;
  }

  /** Fewer bytes than asked for means the end of the file. */
  async read(position: number, length: number): Promise<Buffer> {
    const isInHead = this.head.length < HEAD_BYTES || position + length <= HEAD_BYTES;
    const part = isInHead ? undefined : await readPart(this.call, this.path, position, length);
    if (part && part.inode !== this.first.inode) {
      throw new TreelineError('IO_ERROR', `${forLine(this.path.shown)} was replaced while it was read. Try again.`);
    }
    const bytes = part?.bytes ?? this.head.subarray(position, position + length);
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Where the content ends. Files under /proc and /sys state a size that has nothing to do with it. */
  async end(): Promise<number> {
    if (this.head.length < HEAD_BYTES) return this.head.length;
    let end = Math.max(this.statedSize, HEAD_BYTES);
    if (this.statedSize >= HEAD_BYTES) return end;
    for (let read = HEAD_BYTES; read === HEAD_BYTES; end += read) read = (await this.read(end, HEAD_BYTES)).length;
    return end;
  }

  /** By its first bytes if it is binary, and otherwise by its name. */
  async mediaType(): Promise<string> {
    if (this.isBinary) {
      const { fileTypeFromBuffer } = await import('file-type');
      return (await fileTypeFromBuffer(this.head))?.mime ?? 'application/octet-stream';
    }
    const { lookup } = await import('mrmime');
    const named = lookup(extensionOf(this.path.real));
    // `.ts` is registered as video, and text named `.png` is still text.
    return named && /^text\/|json|xml|yaml|toml|script|pdf/.test(named) ? named : 'text/plain';
  }
}

export function requireRegular(path: CheckedPath): void {
  const { type } = statusOf(path);
  if (type === 'f') return;
  const fix = type === 'd' ? 'Use list_directory.' : 'Only regular files are read; get_file_info describes it.';
  throw new TreelineError('NOT_A_FILE', `${forLine(path.shown)} is a ${TYPE_NAMES[type]}. ${fix}`);
}

async function readPart(call: Call, path: CheckedPath, position: number, length: number): Promise<FilePart> {
  const part = await call.run('readPart', { path: path.real, position, length });
  if (isFailed(part)) throw failureAt(path.shown, part.errno);
  return part;
}

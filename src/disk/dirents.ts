import type { Entries, EntryType } from '../base/entries.js';
import { typeOfFormat } from './stats.js';

// struct linux_dirent64: u64 inode, s64 offset, u16 record length, u8 type, then the name and its NUL.
const OFFSET_AT = 8;
const LENGTH_AT = 16;
const TYPE_AT = 18;
const NAME_AT = 19;
const DOT = 0x2e;
const SLASH = 0x2f;
const UNKNOWN = '?'.charCodeAt(0);
const TYPE_CODES = Uint8Array.from({ length: 16 }, (_, format) => typeOfFormat(format).charCodeAt(0));

/** Turns what getdents64 returns into packed entries. */
export class DirentParser {
  /** Whether the last record parsed carried ext4's end-of-folder offset. */
  sawExt4End = false;
  private readonly packed: Buffer;

  constructor(private readonly records: Buffer) {
    this.packed = Buffer.allocUnsafeSlow(records.length);
  }

  /** `typeAt` is asked, with the offset of the name, when the file system gives no type. */
  parse(length: number, typeAt: (nameOffset: number) => EntryType | undefined): Entries {
    const { records, packed } = this;
    let written = 0;
    let last = 0;
    for (let at = 0, end = 0; at < length; at = end) {
      end = at + (records[at + LENGTH_AT] | (records[at + LENGTH_AT + 1] << 8));
      if (end <= at + NAME_AT + 1 || end > length) throw new Error('malformed directory record');
      last = at;
      let from = at + NAME_AT;
      if (
        records[from] === DOT &&
        (records[from + 1] === 0 || (records[from + 1] === DOT && records[from + 2] === 0))
      ) {
        continue;
      }
      let type = TYPE_CODES[records[at + TYPE_AT] & 15];
      if (type === UNKNOWN) type = typeAt(from)?.charCodeAt(0) ?? UNKNOWN;
      if (type === UNKNOWN) continue;
      packed[written++] = type;
      packed[written++] = SLASH;
      for (; from < end && records[from] !== 0; from++) packed[written++] = records[from];
      packed[written++] = 0;
    }
    this.sawExt4End =
      records.readInt32LE(last + OFFSET_AT) === -1 && records.readInt32LE(last + OFFSET_AT + 4) === 0x7fffffff;
    return packed.toString('latin1', 0, written);
  }
}

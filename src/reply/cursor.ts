import { invalid } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import type { Position } from '../queries/window.js';

/** Where a page ended. `shown` counts the rows on all pages so far. */
export interface Bookmark extends Position {
  shown: number;
}

const FINGERPRINT_LENGTH = 11;

/** Cursors for one question. They hold their own position, so any server can go on from one. */
export class Cursors {
  private readonly fingerprint: () => string;

  /** `question` is everything that the answer depends on: tool, arguments and who is asking. */
  constructor(question: unknown) {
    this.fingerprint = lazy(() => {
      const { createHash }: typeof import('node:crypto') = require('node:crypto');
      return createHash('sha256').update(JSON.stringify(question)).digest('base64url').slice(0, FINGERPRINT_LENGTH);
    });
  }

  encode({ rank, key, shown }: Bookmark): string {
    return this.fingerprint() + Buffer.from(JSON.stringify([rank, key, shown])).toString('base64url');
  }

  decode(token: string): Bookmark {
    const [rank, key, shown] = parseArray(Buffer.from(token.trim().slice(FINGERPRINT_LENGTH), 'base64url').toString());
    if (!Number.isFinite(rank) || typeof key !== 'string' || !Number.isSafeInteger(shown) || (shown as number) < 0) {
      throw invalid('cursor is damaged. Copy it whole from the last page, or leave it out to start again.');
    }
    if (!token.trim().startsWith(this.fingerprint())) {
      throw invalid('cursor belongs to a call with other arguments. Repeat those, or leave cursor out to start again.');
    }
    return { rank: rank as number, key, shown: shown as number };
  }
}

function parseArray(json: string): unknown[] {
  try {
    const value: unknown = JSON.parse(json);
    return Array.isArray(value) ? value : [];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

import type { Logger } from 'pino';
import { lazy } from '../base/lazy.js';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
export type Level = 'debug' | 'info' | 'warn' | 'error';

const STANDARD_ERROR = 2;
const MOST_AUDITED_CHARACTERS = 8192;
const TOKEN = /tl_[\w-]{43}/g;
// JSON leaves these as they are, and some log viewers act on them.
const UNSAFE = /[\x7f-\x9f\u2028\u2029]/g;

export interface AuditRecord {
  user: string | null;
  tool: string | null;
  arguments: unknown;
  privileged: boolean;
  outcome: string;
  duration_ms: number;
  remote?: string;
}

/** JSON lines, never on standard output. pino is loaded by the first line that is really written. */
export class Log {
  private readonly logger: () => Logger;
  private readonly auditor: () => Logger;

  constructor(
    private readonly level: string,
    auditFile?: string,
  ) {
    this.logger = lazy(() => openLogger(STANDARD_ERROR));
    this.auditor = auditFile === undefined ? this.logger : lazy(() => openLogger(auditFile));
    // A file that cannot be written must stop the server from starting, not lose the first record.
    if (auditFile !== undefined) this.auditor();
  }

  write(level: Level, message: string, fields: object = {}): void {
    const levels: readonly string[] = LOG_LEVELS;
    if (levels.indexOf(level) >= levels.indexOf(this.level)) this.logger()[level](fields, message);
  }

  /** Written whatever the level. */
  audit(record: AuditRecord): void {
    const json = JSON.stringify(record.arguments) ?? '';
    const clipped =
      json.length > MOST_AUDITED_CHARACTERS ? `${json.slice(0, MOST_AUDITED_CHARACTERS)}…` : record.arguments;
    this.auditor().info({ ...record, arguments: clipped }, 'audit');
  }
}

function openLogger(dest: string | number): Logger {
  const pino: typeof import('pino') = require('pino');
  const streamWrite = (line: string): string =>
    line.replace(TOKEN, '[token]').replace(UNSAFE, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return pino(
    {
      level: 'trace',
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite },
    },
    pino.destination({ dest, sync: true, mode: 0o600 }),
  );
}

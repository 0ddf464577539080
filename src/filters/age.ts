import { invalid } from '../base/errors.js';

const DAY = 86_400_000;
const SPANS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY, w: 7 * DAY };
const SPAN = /^(\d+(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?: ago)?$/;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** find's `-mtime`: whole days of age, rounded down. */
export function compileMtime(text: string, now: number): (modified: number) => boolean {
  const [, sign, digits] = /^([+-]?)(\d+)$/.exec(text.trim()) ?? [];
  if (digits === undefined) {
    throw invalid('mtime is whole days: +7 (older), -1 (within a day) or 7 (exactly). For hours, use changed_since.');
  }
  const days = Number(digits);
  const age = (modified: number): number => Math.floor((now - modified) / DAY);
  if (sign === '+') return (modified) => age(modified) > days;
  return sign === '-' ? (modified) => age(modified) < days : (modified) => age(modified) === days;
}

/** The moment that `changed_since` names. A date without a zone is local time. */
export function parseMoment(text: string, now: number): number {
  const span = SPAN.exec(text.trim());
  if (span) return now - Number(span[1]) * SPANS[span[2][0]];
  if (text.trim() === 'today') return new Date(now).setHours(0, 0, 0, 0);
  const [, date, time = '00:00', zone = ''] = ISO_DATE.exec(text.trim()) ?? [];
  const moment = date === undefined ? Number.NaN : Date.parse(`${date}T${time}${zone}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(moment) || !new Date(date).toISOString().startsWith(date)) {
    throw invalid(
      'changed_since must be a span (15m, 2h, 3d), "today", or an ISO date (2026-03-01, 2026-03-01T09:30Z).',
    );
  }
  return moment;
}

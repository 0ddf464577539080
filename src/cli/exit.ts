export const ExitCode = {
  ok: 0,
  /** search or locate found nothing. */
  noMatch: 1,
  error: 2,
  /** The answer was printed, but something could not be read. */
  incomplete: 3,
} as const;

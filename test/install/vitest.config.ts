import { defineConfig } from 'vitest/config';

// These need the package registry and take a minute or two, so `npm test` leaves them out.
export default defineConfig({
  test: { include: ['test/install/*.check.ts'], testTimeout: 120_000, hookTimeout: 600_000 },
});

import { expect, onTestFinished, test } from 'vitest';
import { chooseDisk } from '../../src/disk/choose.ts';
import { Pool } from '../../src/walk/pool.ts';

test('no job is lined up behind one that may hang', async () => {
  const pool = new Pool(chooseDisk().disk.side, 2, expect.fail);
  onTestFinished(() => pool.close());
  await pool.start(1);
  const mayHang = pool.runAlone('realPath', '/');
  expect(pool.spareThread()).toBeUndefined();
  await mayHang;
  expect(pool.spareThread()).toBeDefined();
});

import { userInfo } from 'node:os';
import { messageOf, TreelineError } from '../../base/errors.js';

interface Credentials {
  seteuid(user: string | number): void;
  initgroups(user: string, group: number): void;
  setgid(group: number): void;
  setuid(user: number): void;
}

/** Gives up root for good, in every thread, for the uid, gid and groups of `account`. */
export function become(account: string): void {
  const credentials = process as unknown as Credentials;
  try {
    // Node looks an account up only for the effective user, so be that user for a moment.
    credentials.seteuid(account);
    const { uid, gid, homedir } = userInfo();
    credentials.seteuid(0);
    credentials.initgroups(account, gid);
    credentials.setgid(gid);
    credentials.setuid(uid);
    process.env.HOME = homedir;
  } catch (error) {
    const fix = 'Create the account on this host, or use another.';
    throw new TreelineError('PERMISSION_DENIED', `Cannot run as ${account}: ${messageOf(error)}. ${fix}`);
  }
}

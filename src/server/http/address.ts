import type { X509Certificate } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { misconfigured } from '../../base/errors.js';
import { Refusal } from './refusal.js';

export interface Address {
  host: string;
  port: number;
}

export function parseAddress(text: string): Address {
  const [, bracketed, plain, port] = /^(?:(?:\[(.+)\]|([^:]*)):)?(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535)
    throw misconfigured('--http takes PORT or HOST:PORT, such as 8080 or [::1]:8080.');
  return { host: bracketed ?? (plain || '127.0.0.1'), port: Number(port) };
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);
}

/** Refuses requests that a web page on another site, or a name rebound to this address, could have sent. */
export class HostCheck {
  private readonly names: Set<string>;

  constructor(
    names: string[],
    private readonly certificate: X509Certificate | undefined,
  ) {
    this.names = new Set(names.map((name) => hostIn(name.includes('://') ? name : `http://${name}`) || name));
  }

  check({ headers, socket }: IncomingMessage): void {
    const host = hostIn(`http://${headers.host}`);
    const isOurs = (name: string): boolean =>
      this.isNamed(name) ||
      name === socket.localAddress?.replace(/^::ffff:/, '') ||
      this.certificate?.checkHost(name) !== undefined;
    const fix = 'If that name is yours, start the server with --allow-host NAME.';
    if (!host || !isOurs(host)) throw new Refusal(403, 'FORBIDDEN_HOST', `This Host is not served. ${fix}`);
    if (headers.origin === undefined) return;
    // The certificate has no say here: a wildcard one also covers other people's sites.
    const origin = hostIn(headers.origin) ?? '';
    if (origin !== host && !this.isNamed(origin)) {
      throw new Refusal(403, 'FORBIDDEN_ORIGIN', `This Origin is not allowed. ${fix}`);
    }
  }

  private isNamed(host: string): boolean {
    return isLoopback(host) || this.names.has(host);
  }
}

function hostIn(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : undefined;
}

import type { ServerResponse } from 'node:http';

/** A request turned away before it reaches MCP. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  send(response: ServerResponse, id: unknown): void {
    const error = { code: this.code === 'INVALID_JSON' ? -32700 : -32000, message: `${this.code}: ${this.message}` };
    response.writeHead(this.status, { 'content-type': 'application/json', ...this.headers });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: id ?? null, error }));
  }
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from '../../base/errors.js';
import { toolNamed } from '../../tools/registry.js';
import type { AuditRecord } from '../log.js';
import { asksForPrivilege, type Service } from '../service.js';
import type { HostCheck } from './address.js';
import type { Bearers } from './bearer.js';
import { type Message, messagesIn, readJson } from './body.js';
import { Endpoint } from './endpoint.js';
import { Metrics } from './metrics.js';
import { Quotas } from './quotas.js';
import { Refusal } from './refusal.js';

/** Takes each request through the checks, in order of cost, and audits whatever is refused. */
export class Router {
  isDraining = false;
  private readonly endpoint: Endpoint;
  private readonly metrics: Metrics;
  private readonly quotas: Quotas;

  constructor(
    private readonly service: Service,
    private readonly hosts: HostCheck,
    private readonly bearers: Bearers,
  ) {
    this.quotas = new Quotas(service.options.rate, service.options.maxInFlight);
    this.endpoint = new Endpoint(service, this.quotas);
    this.metrics = new Metrics({ inFlight: () => this.quotas.inFlight, engines: () => service.engines.count });
  }

  get isIdle(): boolean {
    return this.quotas.inFlight === 0;
  }

  async route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0];
    const remote = request.socket.remoteAddress;
    let isRecorded = false;
    const record = (call: AuditRecord): void => {
      isRecorded = true;
      this.service.log.audit({ ...call, remote });
      this.metrics.count(call);
    };
    let user: string | null = null;
    let messages: Message[] = [];
    try {
      if (this.isDraining)
        throw new Refusal(503, 'SHUTTING_DOWN', 'Try another replica, or again shortly.', { connection: 'close' });
      // Load balancers probe by address and without a token. It tells them nothing else.
      if (path === '/healthz' || path === '/health') return reply(response, 'application/json', '{"status":"ok"}');
      this.hosts.check(request);
      user = this.bearers.userOf(request);
      if (path !== '/mcp') this.quotas.spend(user, 1);
      const { registry } = this.metrics;
      if (path === '/metrics') return reply(response, registry.contentType, await registry.metrics());
      if (path !== '/mcp') throw new Refusal(404, 'NO_SUCH_PAGE', 'The MCP endpoint is /mcp.');
      const body = request.method === 'POST' ? await readJson(request) : undefined;
      messages = messagesIn(body);
      await this.endpoint.serve({ request, response, user, body, record });
      // The SDK turned the call away before any handler saw it.
      const isUnseen = !isRecorded && !request.socket.destroyed && messages.some(isCall);
      if (isUnseen) refused(user, messages, 'INVALID_REQUEST').forEach(record);
    } catch (error) {
      // The client left before it had sent the whole request.
      if (error === request.errored) return;
      if (!(error instanceof Refusal)) this.service.log.write('warn', 'request failed', { error: messageOf(error) });
      const refusal = error instanceof Refusal ? error : new Refusal(500, 'INTERNAL', 'The request failed. Try again.');
      refused(user, messages, refusal.code).forEach(record);
      if (response.headersSent) response.destroy();
      else refusal.send(response, messages[0]?.id);
    }
  }
}

function isCall({ method }: Message): boolean {
  return method === 'tools/call';
}

/** One record for each call in the request, or one for the request if it holds none. */
function refused(user: string | null, messages: Message[], outcome: string): AuditRecord[] {
  const calls = messages.filter(isCall);
  return (calls.length > 0 ? calls : [{}]).map(({ params }: Message) => {
    const { name, arguments: args } = params ?? {};
    const tool = typeof name === 'string' ? (toolNamed(name)?.name ?? name.slice(0, 80)) : null;
    return { user, tool, arguments: args ?? null, privileged: asksForPrivilege(args), outcome, duration_ms: 0 };
  });
}

function reply(response: ServerResponse, type: string, text: string): void {
  response.writeHead(200, { 'content-type': type }).end(text);
}

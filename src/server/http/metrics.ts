import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { toolNamed } from '../../tools/registry.js';
import type { AuditRecord } from '../log.js';

/** No label holds a user or a path: anyone with a token can read these. */
export class Metrics {
  readonly registry = new Registry();
  private readonly calls: Counter;
  private readonly durations: Histogram;

  constructor(gauges: { inFlight(): number; engines(): number }) {
    const registers = [this.registry];
    collectDefaultMetrics({ register: this.registry });
    this.calls = new Counter({
      name: 'treeline_calls_total',
      help: 'Tool calls and refused requests.',
      labelNames: ['tool', 'outcome', 'privileged'],
      registers,
    });
    this.durations = new Histogram({
      name: 'treeline_call_duration_seconds',
      help: 'Time from a call to its result.',
      labelNames: ['tool'],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30],
      registers,
    });
    const gauge = (name: string, help: string, read: () => number): Gauge => {
      const made: Gauge = new Gauge({ name, help, registers, collect: () => made.set(read()) });
      return made;
    };
    gauge('treeline_calls_in_flight', 'Calls now running.', gauges.inFlight);
    gauge('treeline_engines', 'Engine processes now running.', gauges.engines);
  }

  count({ tool: name, outcome, privileged, duration_ms }: AuditRecord): void {
    const tool = toolNamed(name ?? '')?.name ?? 'none';
    this.calls.inc({ tool, outcome, privileged: String(privileged) });
    this.durations.observe({ tool }, duration_ms / 1000);
  }
}

import type { AgentSource } from '#shared/api/agents';

export function sourceLabel(source: AgentSource): string {
  if (source.kind === 'file') return source.name;
  if (source.kind === 'nacos') return `Nacos: ${source.namespace} / ${source.group} / ${source.name}`;
  if (source.kind === 'pasted') return 'Pasted JSON';
  return source.kind === 'demo' ? 'Built-in demo' : source.url;
}

/** The part that tells one agent from the next comes first, since the end may be cut off. */
export function shortSource(source: AgentSource): string {
  if (source.kind === 'nacos') return `${source.name} · Nacos ${source.namespace}`;
  return sourceLabel(source).replace(/^https?:\/\/|\/(\.well-known\/.*)?$/g, '');
}

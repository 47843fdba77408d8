import type { Entry, Health, NacosSource } from '#shared/api/registries';
import { Badge, type Tone } from '../ui/badge';

export const healthLooks: Record<Health, { label: string; tone: Tone }> = {
  healthy: { label: 'Healthy', tone: 'ok' },
  degraded: { label: 'Degraded', tone: 'warn' },
  down: { label: 'Down', tone: 'bad' },
};

export const listingLabels: Record<NacosSource['listing'], string> = {
  a2a: 'A2A registry',
  service: 'Service',
  config: 'Config',
};

export const cardLabels: Record<Entry['cardFrom'], string> = {
  live: 'Live card',
  registry: "Nacos's card",
  metadata: 'Metadata only',
};

export function HealthBadge({ health }: { health: Health }) {
  return <Badge tone={healthLooks[health].tone}>{healthLooks[health].label}</Badge>;
}

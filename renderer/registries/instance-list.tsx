import type { ReactNode } from 'react';
import type { Entry, Instance } from '#shared/api/registries';
import { Badge } from '../ui/badge';
import { Capped } from '../ui/capped';
import { Disclosure } from '../ui/disclosure';
import { Facts } from '../ui/layout';

function State({ instance: { enabled, healthy, weight, seen } }: { instance: Instance }) {
  if (!enabled) return <Badge>Disabled</Badge>;
  if (!healthy) return <Badge tone="bad">Unhealthy</Badge>;
  if (weight <= 0) return <Badge>Drained</Badge>;
  return seen?.trouble ? <Badge tone="warn">Healthy only in Nacos</Badge> : <Badge tone="ok">Healthy</Badge>;
}

/** `extra` ends the first line of each instance. */
export function InstanceList({ entry, extra }: { entry: Entry; extra?(instance: Instance): ReactNode }) {
  return (
    <>
      <ul aria-label="Instances" className="divide-y rounded-lg border">
        <Capped items={entry.instances}>
          {(instance) => (
            <li key={instance.id} className="flex flex-col gap-1 px-3 py-2 wrap-anywhere">
              <div className="flex min-h-6 flex-wrap items-center gap-x-2.5">
                <span className="font-medium">{instance.id}</span>
                <State instance={instance} />
                <span className="flex-1 text-sm whitespace-nowrap text-muted">weight {instance.weight}</span>
                {extra?.(instance)}
              </div>
              <p className="wire text-muted">{instance.url}</p>
              {instance.seen?.trouble && <p className="text-sm text-warn">{instance.seen.trouble}</p>}
              {Object.keys(instance.metadata).length > 0 && (
                <Disclosure summary="Metadata">
                  <Facts wire rows={Object.entries(instance.metadata)} />
                </Disclosure>
              )}
            </li>
          )}
        </Capped>
      </ul>
      {!entry.seesDisabled && (
        <p className="text-sm text-muted">Nacos shows this connection only the enabled instances.</p>
      )}
    </>
  );
}

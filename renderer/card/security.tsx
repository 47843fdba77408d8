import type { Requirement, SecurityScheme } from '#shared/card/model';
import { schemeLabel } from '#shared/credentials';
import { Badge, Badges } from '../ui/badge';
import { Facts } from '../ui/layout';

export function describeRequirements(alternatives: Requirement[]): string {
  const describe = (together: Requirement) =>
    together
      .map(({ scheme, scopes }) => (scopes.length > 0 ? `${scheme} (${scopes.join(', ')})` : scheme))
      .join(' and ') || 'no credentials';
  return alternatives.map(describe).join(', or ');
}

export function SchemeView({ scheme }: { scheme: SecurityScheme }) {
  return (
    <div className="flex flex-col gap-1 px-3 py-2 wrap-anywhere">
      <p className="flex flex-wrap items-center gap-x-2 font-medium">
        {scheme.name} <Badge>{schemeLabel(scheme)}</Badge>
        {scheme.kind === 'http' && scheme.bearerFormat && <Badge>{scheme.bearerFormat}</Badge>}
      </p>
      {scheme.description && <p className="text-muted">{scheme.description}</p>}
      {scheme.kind === 'openIdConnect' && <p className="wire">{scheme.url}</p>}
      {scheme.kind === 'oauth2' &&
        scheme.flows.map((flow) => (
          <Facts
            key={flow.kind}
            rows={[
              ['Flow', flow.kind],
              ['Authorization', flow.authorizationUrl ?? flow.deviceAuthorizationUrl],
              ['Token', flow.tokenUrl],
              [
                'Scopes',
                Object.keys(flow.scopes).length > 0 && (
                  <Badges key="scopes" names={Object.keys(flow.scopes)} />
                ),
              ],
            ]}
          />
        ))}
    </div>
  );
}

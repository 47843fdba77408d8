import { isBinding } from '#shared/a2a/protocol';
import type { CardInterface, Requirement, SecurityScheme } from '#shared/card/model';
import { readCard } from '#shared/card/read';
import { bindingNames } from '#shared/card/read-interfaces';
import { readRequirements } from '#shared/card/read-security';
import { asArray, asObject, isObject, type JsonObject } from '#shared/json';

function schemeFields(scheme: SecurityScheme): JsonObject | undefined {
  switch (scheme.kind) {
    case 'apiKey':
      return { type: 'apiKey', in: scheme.location, name: scheme.parameter };
    case 'http':
      return { type: 'http', scheme: scheme.scheme, bearerFormat: scheme.bearerFormat };
    case 'oauth2': {
      const known = scheme.flows.filter(({ kind }) => kind !== 'deviceCode');
      const flows = known.map(({ kind, pkceRequired: _since10, ...flow }) => [kind, flow]);
      return { type: 'oauth2', flows: Object.fromEntries(flows), oauth2MetadataUrl: scheme.metadataUrl };
    }
    case 'openIdConnect':
      return { type: 'openIdConnect', openIdConnectUrl: scheme.url };
    case 'mutualTls':
      return { type: 'mutualTLS' };
    default:
      return undefined;
  }
}

function withLegacySecurity({ securityRequirements, ...owner }: JsonObject): JsonObject {
  const encode = (requirement: Requirement) =>
    Object.fromEntries(requirement.map(({ scheme, scopes }) => [scheme, scopes]));
  const security = readRequirements({ securityRequirements, ...owner }).map(encode);
  return security.length > 0 ? { ...owner, security } : owner;
}

/**
 * A 1.0 card in the shape of 0.3, with these interfaces. It keeps `supportedInterfaces`, for 1.0 clients
 * that fetch the card without naming their version.
 */
export function legacyCard(json: JsonObject, interfaces: CardInterface[]): JsonObject {
  const { securitySchemes, capabilities } = readCard(json);
  const { extendedAgentCard: _moved, ...otherCapabilities } = asObject(json.capabilities) ?? {};
  const additionalInterfaces = interfaces.map(({ url, binding }) => ({
    url,
    transport: isBinding(binding) ? bindingNames[binding] : binding,
  }));
  const schemes = securitySchemes.map((scheme) => {
    const fields = schemeFields(scheme);
    const { name, description } = scheme;
    return [name, fields ? { ...fields, description } : asObject(json.securitySchemes)?.[name]];
  });
  const version = interfaces[0]?.version;
  return {
    ...withLegacySecurity(json),
    protocolVersion: `${version}.0`,
    url: additionalInterfaces[0]?.url,
    preferredTransport: additionalInterfaces[0]?.transport,
    additionalInterfaces,
    capabilities: otherCapabilities,
    supportsAuthenticatedExtendedCard: capabilities.extendedAgentCard || undefined,
    securitySchemes: schemes.length > 0 ? Object.fromEntries(schemes) : undefined,
    skills: asArray(json.skills).map((skill) => (isObject(skill) ? withLegacySecurity(skill) : skill)),
  };
}

/** What a client from before 1.0 gets: the card as it is, unless only 1.0's list names its interfaces. */
export function cardForLegacyClient(json: JsonObject): JsonObject {
  const { protocolVersion, interfaces } = readCard(json);
  const legacy = interfaces.filter(({ version }) => version === '0.3');
  return protocolVersion === '1.0' && !json.url && legacy.length > 0 ? legacyCard(json, legacy) : json;
}

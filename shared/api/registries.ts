/** What makes an agent in Nacos the same one from scan to scan. No address and no instance id is part of it. */
export interface NacosSource {
  kind: 'nacos';
  registryId: string;
  namespace: string;
  /** Where Nacos keeps it: the A2A registry, the naming service or the config centre. */
  listing: 'a2a' | 'service' | 'config';
  group: string;
  /** The agent's name, the service's name or the data id. */
  name: string;
}

export const registryCalls = {};

import { z } from 'zod';
import { returns } from './contract';

const proxySettings = z.object({
  /** `auto` follows the environment, and then the system in the desktop app. */
  mode: z.enum(['auto', 'none', 'manual']),
  url: z.string().optional(),
  /** Hosts and domains that are reached directly, separated by commas. */
  bypass: z.string().optional(),
  includesLoopback: z.boolean().optional(),
  username: z.string().optional(),
});
export type ProxySettings = z.infer<typeof proxySettings>;

export interface CertificateSummary {
  subject: string;
  issuer: string;
  /** ISO 8601. */
  validTo: string;
  sha256: string;
}

/** A PEM certificate and key, in one file or two, or one PKCS#12 file. Each file is in base64. */
export const certificateFiles = { files: z.array(z.string()).min(1), passphrase: z.string().optional() };

export interface NetworkStatus {
  proxy: ProxySettings;
  hasProxyPassword: boolean;
  /** The proxy variables that are set, by name. */
  proxyVariables: string[];
  followsSystemProxy: boolean;
  trustsSystemAuthorities: boolean;
  authorities: CertificateSummary[];
  clientCertificates: (CertificateSummary & { origin: string })[];
}

/** These belong to the machine, so that no workspace can reroute a request. They follow the topic `auth`. */
export const networkCalls = {
  'network.status': returns<NetworkStatus>()({}),
  /** An absent password keeps the saved one, as long as the proxy is the same. */
  'network.setProxy': returns()({ proxy: proxySettings, password: z.string().optional() }),
  /** Trusts every certificate in a PEM or DER file. */
  'network.trust': returns<CertificateSummary[]>()({ name: z.string(), base64: z.string() }),
  'network.distrust': returns()({ sha256: z.string() }),
  'network.addClientCertificate': returns()({ address: z.string(), ...certificateFiles }),
  'network.removeClientCertificate': returns()({ origin: z.string() }),
};

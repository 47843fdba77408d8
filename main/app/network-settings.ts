import type { Vault } from '#main/auth/vault';
import { readAuthorities, readClientCertificate, summarise } from '#main/net/certificates';
import type { Network } from '#main/net/network';
import { proxyVariables, readProxy } from '#main/net/proxy';
import type { ClientCertificate } from '#main/net/request';
import { trustsSystemAuthorities } from '#main/net/tls';
import type { CertificateSummary, NetworkStatus, ProxySettings } from '#shared/api/network';
import { fail } from '#shared/problem';
import { parseAddress } from '#shared/url';
import type { PreferenceStore } from './preferences';

/** The owner of these secrets in the vault. */
const owner = 'network';
const proxySlot = 'proxy';
const certificateSlot = (origin: string) => `certificate ${origin}`;

export interface NetworkPreferences {
  proxy: ProxySettings;
  authorities: string[];
  clientCertificates: NetworkStatus['clientCertificates'];
}

/** The app's proxy and certificates: what is public in the preferences, and the rest in the keychain. */
export class NetworkSettings implements Network {
  private saved: NetworkPreferences;

  constructor(
    private readonly preferences: PreferenceStore,
    private readonly vault: Vault,
    readonly systemProxy: Network['systemProxy'],
  ) {
    this.saved = preferences.get('network') ?? {
      proxy: { mode: 'auto' },
      authorities: [],
      clientCertificates: [],
    };
  }

  proxy(): ProxySettings {
    return this.saved.proxy;
  }

  authorities(): string[] {
    return this.saved.authorities;
  }

  async proxyPassword(origin: string): Promise<string | undefined> {
    return (await this.secret(proxySlot, origin))?.password;
  }

  async clientCertificate(origin: string): Promise<ClientCertificate | undefined> {
    if (!this.saved.clientCertificates.some((each) => each.origin === origin)) return undefined;
    const values = await this.secret(certificateSlot(origin), origin);
    return values && { ...values, origin };
  }

  async status(): Promise<NetworkStatus> {
    const { proxy, authorities, clientCertificates } = this.saved;
    return {
      proxy,
      hasProxyPassword: Boolean(proxy.username && (await this.proxyPassword(proxy.url ?? ''))),
      proxyVariables: proxyVariables(),
      followsSystemProxy: this.systemProxy !== undefined,
      trustsSystemAuthorities,
      authorities: authorities.map(summarise),
      clientCertificates,
    };
  }

  async setProxy(typed: ProxySettings, typedPassword: string | undefined): Promise<void> {
    if (typed.mode !== 'manual') return this.save({ proxy: { ...this.saved.proxy, mode: typed.mode } });
    // A login that was pasted as part of the address must not reach the preferences.
    const { origin, login } = readProxy(typed.url ?? '', 'your settings');
    const username = login?.username ?? typed.username?.trim();
    const password = username ? (login?.password ?? typedPassword) : '';
    if (password !== undefined && (username || this.saved.proxy.username)) {
      await this.vault.put(owner, { slot: proxySlot, origin, values: password ? { password } : {} });
    }
    this.save({ proxy: { ...typed, url: origin, username } });
  }

  trust(name: string, bytes: Buffer): CertificateSummary[] {
    const added = readAuthorities(name, bytes);
    this.save({ authorities: [...new Set([...this.saved.authorities, ...added])] });
    return added.map(summarise);
  }

  distrust(sha256: string): void {
    this.save({ authorities: this.saved.authorities.filter((pem) => summarise(pem).sha256 !== sha256) });
  }

  async addClientCertificate(address: string, files: Buffer[], passphrase?: string): Promise<void> {
    const url = parseAddress(address.includes('://') ? address : `https://${address.trim()}`);
    if (url?.protocol !== 'https:') fail('invalid-input', 'A client certificate needs an https address.');
    const { origin } = url;
    const { identity, summary } = readClientCertificate(files, passphrase);
    await this.vault.put(owner, { slot: certificateSlot(origin), origin, values: identity });
    this.save({ clientCertificates: [...this.certificatesApartFrom(origin), { ...summary, origin }] });
  }

  async removeClientCertificate(origin: string): Promise<void> {
    await this.vault.put(owner, { slot: certificateSlot(origin), origin, values: {} });
    this.save({ clientCertificates: this.certificatesApartFrom(origin) });
  }

  private certificatesApartFrom(origin: string) {
    return this.saved.clientCertificates.filter((each) => each.origin !== origin);
  }

  private async secret(slot: string, origin: string): Promise<Record<string, string> | undefined> {
    return (await this.vault.all(owner)).find((each) => each.slot === slot && each.origin === origin)?.values;
  }

  private save(changes: Partial<NetworkPreferences>): void {
    this.saved = { ...this.saved, ...changes };
    this.preferences.set('network', this.saved);
  }
}

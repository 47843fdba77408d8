/** The stateless layer of the `nacos` package. It is a private path with no types, so its version is pinned. */
declare module 'nacos-naming/lib/naming/proxy.js' {
  export default class NameProxy {
    constructor(options: {
      logger: Record<'info' | 'warn' | 'error', (logged: unknown) => void>;
      namespace: string;
      serverList: string[];
      httpclient: {
        request(
          url: string,
          options: { method: 'GET' | 'POST' | 'PUT' | 'DELETE'; data: Record<string, string> },
        ): Promise<{ status: number; data: string }>;
      };
    });
    _checkSignature(): Promise<void>;
    getServiceList(
      pageNo: number,
      pageSize: number,
      group: string,
    ): Promise<{ count: number; data: unknown }>;
    queryList(groupedName: string, clusters: string, udpPort: number, healthyOnly: boolean): Promise<string>;
  }
}

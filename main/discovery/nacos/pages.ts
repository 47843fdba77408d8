import { asArray, asObject, isObject, type JsonObject } from '#shared/json';
import { fail } from '#shared/problem';
import type { Call, NacosLink } from './link';

const pageSize = 100;
const mostItems = 100_000;

type Paging = { pageNo: number; pageSize: number };

/** Goes by the total and stops at an empty page, because `pagesAvailable` can be too high. */
export async function everyPage<Item>(
  read: (paging: Paging) => Promise<{ total: unknown; items: Item[] }>,
): Promise<Item[]> {
  const all: Item[] = [];
  for (let pageNo = 1; ; pageNo++) {
    const { total, items } = await read({ pageNo, pageSize });
    // Read as an empty list, it would drop every agent that is known.
    if (!Number.isInteger(Number(total ?? Number.NaN)))
      fail('registry', 'Nacos answered for a list with something else.', 'Check any proxy in front of it.');
    if (Number(total) > mostItems) {
      fail(
        'limit',
        'Nacos lists more than the limit of 100,000 items.',
        'Scan one group, or named services.',
      );
    }
    all.push(...items);
    if (items.length === 0 || !(all.length < Number(total))) return all;
  }
}

/** A list in v3's `Page` shape. */
export function everyV3Page(link: NacosLink, call: Call): Promise<JsonObject[]> {
  return everyPage(async (paging) => {
    const page = asObject(await link.data({ ...call, params: { ...call.params, ...paging } }));
    return { total: page?.totalCount, items: asArray(page?.pageItems).filter(isObject) };
  });
}

/** A list of 2.x's catalog, whose items are under `key`. */
export function everyCatalogPage(link: NacosLink, call: Call, key: string): Promise<JsonObject[]> {
  return everyPage(async (paging) => {
    const { json } = await link.call({ ...call, params: { ...call.params, ...paging } });
    return { total: json.count, items: asArray(json[key]).filter(isObject) };
  });
}

import { afterAll, expect, test } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { bindings } from '#shared/a2a/protocol';
import { tour } from '../../support/tour';

const demo = await startDemoAgent();
afterAll(() => demo.close());

const interfaces = ['1.0', '0.3'].flatMap((version) => bindings.map((binding) => ({ binding, version })));

test.each(interfaces)('the demo agent breaks no rule on $binding $version', async (protocol) => {
  const { findings, passed } = await tour(demo.url, protocol);
  expect(findings).toEqual([]);
  expect(passed).toEqual(
    expect.arrayContaining(['required-fields', 'history-limit', 'stream-closes', 'error-shape']),
  );
});

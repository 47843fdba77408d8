import { afterAll, beforeAll, describe } from 'vitest';
import { nacosContract } from '../../../support/nacos/contract';
import { fakeVersions, startFakeNacos } from '../../../support/nacos/fake.js';

/** From 3.3, a login for everything is the factory default. */
const setups = fakeVersions.flatMap((version) =>
  (version.startsWith('3.3') ? [true] : [true, false]).map((loginForAll) => ({ version, loginForAll })),
);

describe.each(setups)('a fake Nacos $version, login for all: $loginForAll', (setup) => {
  let nacos;
  beforeAll(async () => {
    nacos = await startFakeNacos(setup);
  });
  afterAll(() => nacos.close());
  nacosContract(() => nacos, setup);
});

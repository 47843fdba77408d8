import { describe, expect, it } from 'vitest';
import { readHeaders, switchMode } from '../../../renderer/discovery/headers';

const fromJson = (json) => readHeaders({ mode: 'json', json });
const fromRows = (...rows) => readHeaders({ mode: 'rows', rows });

describe('card headers', () => {
  it('keep the saved ones when blank, and clear them with {}', () => {
    expect(fromRows(['', ' '])).toBeUndefined();
    expect(fromJson(' \n')).toBeUndefined();
    expect(fromJson('{}')).toEqual({});
  });

  it('are cleaned of what pasting leaves', () => {
    expect(fromRows([' X-Key: ', ' abc '])).toEqual({ 'X-Key': 'abc' });
    expect(fromJson('\ufeff{"X-Tenant": 1}\r\n')).toEqual({ 'X-Tenant': '1' });
  });

  it('are refused when a value would be lost', () => {
    expect(() => fromRows(['', 'abc'])).toThrow('no name');
    expect(() => fromRows(['A', '1'], ['a', '2'])).toThrow('given twice');
    expect(() => fromJson('{"A": {}}')).toThrow('is not text');
  });

  it('survive a switch to JSON and back', () => {
    const form = { mode: 'rows', rows: [['A', '"1"']] };
    expect(switchMode(switchMode(form))).toEqual(form);
  });
});

import { describe, expect, it } from 'vitest';
import { compose, defaultOptions } from '../../../renderer/chat/compose';

const composeWith = (options, content = {}) =>
  compose({ text: ' Hi\n', files: [], ...content }, { ...defaultOptions, ...options });

describe('composing a message', () => {
  it('sends the text as typed, and no option that was left alone', () => {
    expect(composeWith({})).toEqual({ draft: { parts: [{ kind: 'text', text: ' Hi\n' }] }, options: {} });
  });

  it('reads lists, numbers, metadata and a push configuration', () => {
    const { draft, options } = composeWith({
      acceptedOutputModes: ' text/plain,image/png ',
      historyLength: '0',
      metadata: '{"a": 1}',
      pushUrl: 'https://example.com/hook ',
      pushScheme: 'Bearer',
      omitIds: true,
      contextId: ' c1',
    });
    expect(draft).toMatchObject({ metadata: { a: 1 }, taskId: '', contextId: 'c1' });
    expect(options).toEqual({
      acceptedOutputModes: ['text/plain', 'image/png'],
      historyLength: 0,
      pushConfig: { url: 'https://example.com/hook', authentication: { scheme: 'Bearer' } },
    });
  });

  it('names the field that is wrong', () => {
    expect(() => composeWith({ historyLength: '-1' })).toThrow('history length');
    expect(() => composeWith({ requestMetadata: '[]' })).toThrow('request metadata must be a JSON object');
    expect(() => composeWith({ pushToken: 't' })).toThrow('has no URL');
    expect(() => composeWith({}, { data: '{' })).toThrow('data part is not valid JSON');
  });
});

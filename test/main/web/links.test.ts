import { expect, it } from 'vitest';
import { webLinksOnly } from '#main/web/links';

it('hands over a web link in its parsed form', async () => {
  const opened = [];
  await webLinksOnly(async (url) => opened.push(url))(' HTTPS://Docs.example/a b"');
  expect(opened).toEqual(['https://docs.example/a%20b%22']);
});

it.each(['file:///tmp/notes.txt', 'javascript:void 0', 'vscode://open', '--flag', ''])(
  'refuses "%s"',
  async (link) => {
    const opened = [];
    await expect(webLinksOnly(async (url) => opened.push(url))(link)).rejects.toThrow('Only http and https');
    expect(opened).toEqual([]);
  },
);

import { describe, expect, test } from 'vitest';
import { readTargetList } from '#main/checks/target-list';

const [a, b] = ['https://a.example.com/card.json', 'b.example.com:8443'];
const read = (text) =>
  readTargetList('list', text).map(({ target, problem }) => (problem ? problem.message : target));

describe('the same two targets are read from', () => {
  test.each([
    ['one a line', `${a}\n${b}\n`],
    ['a BOM, CRLF, blank lines and stray spaces', `\uFEFF ${a} \r\n\r\n\u00a0${b}\t\r\n`],
    ['a Markdown fence', `\`\`\`csv\nname,url\nOrders,${a}\nStock,${b}\n\`\`\``],
    ['old Mac line ends', `${a}\r${b}`],
    ['comments', `# Agents\n${a} # orders\n${b}`],
    ['bullets and brackets', `- <${a}>\n2. “${b}”`],
    ['quoted cells with empty columns', `"${a}",,\n,,\n"${b}",,`],
    ['one line with commas', `${a}, ${b}`],
    ['a header alone', `URL\n${a}\n${b}`],
    ['a table', `Name,Docs,Agent URL\n"Orders, EU",https://docs.example.com,${a}\nStock,,${b}`],
    ['semicolons under a title', `sep=;\nOur agents, 2026;\n;\nname;url\nOrders, EU;${a}\nStock;${b}`],
    ['tabs', `\tname\turl\n1\tOrders\t${a}\n2\t\t${b}`],
    ['a cell of two lines', `name,url\n"Orders\nEU",${a}\nStock,${b}`],
    ['a repeated header', `name,url\nOrders,${a}\nname,url\nStock,${b}`],
    ['a table with no header', `Orders,1.2,${a}\nStock,2.0.1,${b}`],
    ['a JSON list', JSON.stringify([a, b])],
    ['a Nacos scan', JSON.stringify({ agents: [a, b].map((url) => ({ name: 'x', url, healthy: true })) })],
  ])('%s', (_name, text) => expect(read(text)).toEqual([a, b]));
});

test('a comma stays in a quoted address, and a fragment is no comment', () => {
  expect(read('"https://a.example.com/?ids=1,2"\nhttps://a.example.com/#x')).toEqual([
    'https://a.example.com/?ids=1,2',
    'https://a.example.com/#x',
  ]);
});

test('a line with no address is reported, and spoils no other', () => {
  expect(read(`Our agents\n${a}`)).toEqual(['Line 1 of list, "Our agents", is not an address.', a]);
  expect(read(`name,url\n\nOrders,\nStock,${b}`)).toEqual([expect.stringContaining('Line 3'), b]);
  const scan = { agents: [{ name: 'Orders', error: { message: 'No instance.' } }] };
  expect(read(JSON.stringify(scan))).toEqual(['list gives no URL for this agent. No instance.']);
});

describe('a list is refused with its cause', () => {
  test.each([
    ['', 'lists no target'],
    [Buffer.from(`\uFEFF${a}`, 'utf16le').toString(), 'UTF-16'],
    ['https://a.example.com/?ids=1,2', '"," on line 1'],
    ['name,url\nOrders,https://a.example.com/?ids=1,2', 'more cells on line 2'],
    [`Orders,${a},https://docs.example.com`, 'several addresses on line 1'],
    [`name,url\n"Orders,${a}`, 'Quote Not Closed'],
    ['{"agents": [', 'not valid JSON'],
    ['{"agents": [], "error": {"message": "Nacos is down."}}', 'Nacos is down.'],
  ])('%j', (text, cause) => expect(() => read(text)).toThrow(cause));
});

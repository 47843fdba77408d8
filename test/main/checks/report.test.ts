import fc from 'fast-check';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { toHtml } from '#main/checks/report/html';
import { toJson } from '#main/checks/report/json';
import { toJunit } from '#main/checks/report/junit';
import { toSarif } from '#main/checks/report/sarif';

const reportOf = (results, failOn = 'error') => ({
  title: 'Checks',
  createdAt: 0,
  failOn,
  rules: [],
  results,
});
const finding = (level, more = {}) => ({ rule: `a-${level}`, level, message: 'Wrong.', ...more });
const parseXml = (xml) => new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml);

const mixed = [
  { target: 'clean.json', findings: [], drift: [{ impact: 'breaking', pointer: '', message: 'Gone.' }] },
  {
    target: 'my cards/a#1.json',
    findings: [finding('warning', { line: 3, column: 5 }), finding('error', { waived: 'Known' })],
  },
  { target: 'dead.example', findings: [], error: { code: 'refused', message: 'Refused.' } },
  {
    target: 'probed',
    findings: [],
    checks: [
      {
        rule: 'get-task',
        outcome: 'fail',
        reason: 'Lost.',
        evidence: [{ title: 'Reply', text: 'HTTP 500' }],
      },
      { rule: 'push-config', outcome: 'skipped', reason: 'Not offered.' },
    ],
  },
];

test('every format gives the same verdict, in which waivers and drift fail nothing', () => {
  const report = reportOf(mixed);
  expect(toJson(report).results.map(({ ok }) => ok)).toEqual([true, true, false, false]);
  expect(parseXml(toJunit(report)).testsuites).toMatchObject({
    tests: '6',
    failures: '1',
    errors: '1',
    skipped: '2',
  });
  const failing = toSarif(report).runs[0].results.filter(
    ({ level, suppressions }) => level === 'error' && !suppressions,
  );
  expect(failing.map(({ ruleId }) => ruleId)).toEqual(['card-not-read', 'get-task']);
  expect(toHtml(report)).toMatch(/2 of 4 failed.*HTTP 500.*Gone\..*Reason: Known/s);
});

test('failing on warnings changes the verdict, and not `ok`', () => {
  const report = reportOf([mixed[1]], 'warning');
  expect(toJson(report)).toMatchObject({ passed: false, results: [{ ok: true }] });
  expect(parseXml(toJunit(report)).testsuites.failures).toBe('1');
});

test('SARIF places a finding by a relative URI, and declares its rule', () => {
  const [run] = toSarif(reportOf([mixed[1]])).runs;
  expect(run.results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'my%20cards/a%231.json' },
    region: { startLine: 3, startColumn: 5 },
  });
  expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(['a-warning', 'a-error']);
});

test('SARIF escapes what its URIs and its messages cannot hold', () => {
  const findings = [finding('error', { message: '"{0}" [a](b)' })];
  const [result] = toSarif(reportOf([{ target: 'http://[::1]:9/a[1]|%?q={b}%20', findings }])).runs[0]
    .results;
  expect(result.message.text).toBe('"{{0}}" \\[a\\](b)');
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe(
    'http://[::1]:9/a%5B1%5D%7C%25?q=%7Bb%7D%20',
  );
});

test('any text stays text in HTML and XML', () => {
  const withText = (text) =>
    reportOf([
      { target: text, name: text, findings: [finding('error', { message: text, fix: text, pointer: text })] },
    ]);
  const tags = (html) => html.match(/<[^>]*>/g);
  const unit = fc.constantFrom('<b>', '"', "'", '&', ']]>', '\0', '\x1b', '\ud800', '\uffff', '😀', 'a');
  const property = fc.property(fc.string({ unit, minLength: 1 }), (text) => {
    const xml = toJunit(withText(text));
    expect(XMLValidator.validate(xml)).toBe(true);
    expect(xml.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Surrogate}\uffff]/u);
    expect(tags(toHtml(withText(text)))).toEqual(tags(toHtml(withText('plain'))));
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test('the page has a grid of what failed, and prints an exchange once however much it proves', () => {
  const evidence = [{ exchangeId: 7, title: 'GetTask', text: 'HTTP 500' }];
  const check = (rule, subject, outcome, more = {}) => ({ rule, subject, outcome, ...more });
  const checks = [
    check('a-error', 'JSON-RPC 1.0', 'fail', { evidence }),
    check('a-error', 'gRPC 1.0', 'pass'),
    check('fine', 'gRPC 1.0', 'pass'),
    check('push', 'gRPC 1.0', 'skipped', { reason: 'Not offered.' }),
  ];
  const findings = ['One.', 'Two.'].map((message) => finding('error', { message, exchangeId: 7 }));
  const html = toHtml(reportOf([{ target: 'agent', findings, checks }]));
  expect(html).toMatch(/Failed.*<li>One\..*Findings.*Conformance.*Not offered.*Evidence/s);
  expect(html).toContain('a-error</th><td class="fail">fail</td><td class="pass">');
  expect([html.match(/href="#exchange-0-1"/g).length, html.match(/HTTP 500/g).length]).toEqual([2, 1]);

  const waived = findings.map((each) => ({ ...each, waived: 'Known' }));
  const accepted = toHtml(reportOf([{ target: 'agent', findings: waived, checks }]));
  expect(accepted).toMatch(/Passed<\/strong><p>2 waived findings<.*<td class="waived">/s);
});

test('the page says what a pass left untried', () => {
  const checks = [{ rule: 'list-shape', outcome: 'pass', reason: 'The list is empty.' }];
  expect(toHtml(reportOf([{ target: 'a', findings: [], checks }]))).toMatch(/Only a part.*list is empty/s);
});

test('a failed probe is one failing JUnit case that holds its exchange, and no passing one', () => {
  const probe = { rule: 'get-task', subject: 'gRPC' };
  const evidence = [{ exchangeId: 7, title: 'Reply', text: 'HTTP 500' }];
  const result = {
    target: 'a',
    findings: [finding('error', { ...probe, exchangeId: 7 })],
    checks: [{ ...probe, outcome: 'fail', evidence }],
  };
  expect(parseXml(toJunit(reportOf([result]))).testsuites.testsuite.testcase).toMatchObject({
    name: 'get-task on gRPC',
    failure: { '#text': expect.stringContaining('HTTP 500') },
  });
});

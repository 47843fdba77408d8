export const style = `
:root { color-scheme: light dark; --fg: #1b1d23; --muted: #5b606d; --line: #e0e2e7; --page: #fff;
  --bad: #b82531; --warn: #855300; --ok: #146c3e; --note: #454bc8; }
@media screen and (prefers-color-scheme: dark) {
  :root { --fg: #e7e8ec; --muted: #9da2af; --line: #30323b; --page: #16171b;
    --bad: #ff8f94; --warn: #ecb95a; --ok: #5fd193; --note: #a3a8ff; }
}
body { max-width: 58rem; margin: 2.5rem auto; padding: 0 1.5rem; font: 14px/1.5 system-ui, sans-serif;
  color: var(--fg); background: var(--page); overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 2.5rem 0 0.5rem; padding-top: 1.25rem; border-top: 2px solid var(--line); font-size: 1.15rem; }
h3 { margin: 1.25rem 0 0.25rem; font-size: 1rem; }
h2, h3, h3 + p, p:has(+ table) { break-after: avoid; }
p { margin: 0; }
a { color: inherit; }
small, dt, th { color: var(--muted); font-size: 0.8rem; font-weight: 400; }
code, pre { font: 0.78rem/1.5 ui-monospace, Consolas, monospace; white-space: pre-wrap; }
pre { margin: 0 0 0.5rem; padding: 0.5rem; border: 1px solid var(--line); border-radius: 6px; }
dl { display: grid; grid-template-columns: 6rem 1fr; gap: 0.15rem 1rem; margin: 0; align-items: baseline; }
dd { margin: 0; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.45rem 1rem 0.45rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
td:first-child { width: 6rem; white-space: nowrap; }
tr:not(:has(.reasons)), figure { break-inside: avoid; }
figure { margin: 0.35rem 0 0; }
figcaption { color: var(--muted); font-size: 0.8rem; }
.reasons { columns: 2; color: var(--muted); font-size: 0.8rem; }
.reasons p { margin-bottom: 0.2rem; break-inside: avoid; }
.reasons b { color: var(--fg); font-weight: 400; }
.cite { margin-left: 0.4rem; color: var(--note); font-size: 0.8rem; white-space: nowrap; }
.grid th, .grid td { padding: 0.2rem 0.4rem; text-align: center; overflow-wrap: normal; }
.grid th:first-child { padding-left: 0; text-align: left; }
.grid tbody th { color: var(--fg); }
.grid .fail, .grid .total th { font-weight: 600; }
.verdict { margin: 1.25rem 0; padding: 0.75rem 1rem; border: 1px solid; border-left-width: 6px; border-radius: 6px; }
.verdict strong { font-size: 1.25rem; }
.verdict p, .verdict ul { color: var(--fg); }
.verdict ul { margin: 0.35rem 0 0; padding-left: 1.25rem; }
.fail, .error, .breaking, .security { color: var(--bad); }
.warning { color: var(--warn); }
.pass, .compatible { color: var(--ok); }
.info { color: var(--note); }
.waived, .skipped, .cosmetic, .fix { color: var(--muted); }
@page { margin: 16mm; }
@media print { html { font-size: 12.5px; } body { max-width: none; margin: 0; padding: 0; font-size: 11px; } a { text-decoration: none; }
  .exhibits { columns: 2; column-gap: 0.75rem; } .exhibits pre { font-size: 8px; line-height: 1.35; } }
`;

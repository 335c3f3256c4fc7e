import { CHART_STYLE } from './chart';
import { THEME_STYLE } from './theme';

export const PAGE_STYLE = `${THEME_STYLE}${CHART_STYLE}
/* A VS Code webview brings styles of its own for these. */
body, code { padding: 0; }
code { color: inherit; background: none; }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1080px; margin: 0 auto; padding: 32px 20px 64px; }
h1 { margin: 0; font-size: 26px; line-height: 1.25; overflow-wrap: anywhere; }
h2 { margin: 40px 0 4px; font-size: 19px; }
h2 + .cards, h2 + .card { margin-top: 12px; }
a { color: var(--control); }
h3 { margin: 0; font-size: 14px; }
p { margin: 4px 0 12px; max-width: 78ch; }
.lead { margin: 12px 0 20px; font-size: 17px; }
.soft, th, dt, small { color: var(--soft); font-weight: 400; }
code, pre { font: 13px/1.5 ui-monospace, 'DejaVu Sans Mono', monospace; }
code, dd, td, header p { overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--control); outline-offset: -2px; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr)); gap: 16px; }
.cards.wide { grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); }
.card { margin: 0; padding: 16px; background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
figure.card { padding: 8px; max-width: 640px; }
.chart { display: block; width: 100%; }
.bar { display: grid; grid-template-columns: 1fr auto; margin-top: 12px; font-variant-numeric: tabular-nums; }
.bar svg { grid-column: 1 / -1; height: 14px; margin-top: 2px; }
.bar .track { fill: var(--grid); }
.bar .line { stroke-width: 1.5; }
table { width: 100%; border-collapse: collapse; margin-top: 8px; }
th, td { padding: 4px 0; text-align: left; vertical-align: top; }
tr + tr { border-top: 1px solid var(--rule); }
td.count { padding-left: 16px; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
dl { display: grid; grid-template-columns: auto 1fr; gap: 4px 16px; margin: 12px 0 0; }
dd { margin: 0; }
fieldset { display: flex; flex-wrap: wrap; gap: 4px 20px; margin: 0 0 12px; padding: 0; border: 0; }
input { accent-color: var(--control); margin: 0 6px 0 0; }
input:focus-visible { outline-offset: 2px; }
section:has(#succeeded:checked) details.failed, section:has(#failed:checked) details.succeeded { display: none; }
.examples { padding: 0; overflow: hidden; }
details { margin-top: -1px; border-top: 1px solid var(--rule); }
summary { display: grid; grid-template-columns: 12px 88px minmax(0, 2fr) minmax(0, 3fr); gap: 8px; align-items: baseline;
  padding: 8px 16px; cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary::before { content: '\\25B8'; color: var(--soft); }
[open] > summary::before { content: '\\25BE'; }
summary:hover { background: var(--page); }
.status { font-size: 13px; color: var(--soft); }
.succeeded .status, .succeeded .after { color: var(--attack); font-weight: 600; }
.body { padding: 0 16px 16px 36px; }
.body dl { margin: 0 0 12px; font-size: 14px; }
pre { margin: 0; padding: 12px; background: var(--page); border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere;
  tab-size: 4; }
del { background: var(--removed); }
ins { background: var(--added); text-decoration: none; font-weight: 600; }
.vscode-high-contrast :is(del, ins) { outline: 1px dashed var(--soft); }
.gap { display: block; margin: 4px 0; border-block: 1px dashed var(--rule); color: var(--soft); text-align: center; }
@media (max-width: 640px) {
  summary { grid-template-columns: 12px 88px minmax(0, 1fr); }
  summary > :last-child { grid-column: 2 / -1; }
  .body { padding-left: 16px; }
}
`;

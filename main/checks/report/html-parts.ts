import { markup as html, type Markup } from './markup';

export function row(mark: string, content: Markup): Markup {
  return html`<tr><td><b class="${mark}">${mark}</b></td><td>${content}</td></tr>\n`;
}

export function table(title: string, rows: Markup[] = []): Markup | false {
  return rows.length > 0 && html`<h3>${title}</h3>\n<table>\n${rows}</table>\n`;
}

export function timeText(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

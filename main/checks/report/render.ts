import type { ReportFormat } from '#shared/review';
import type { Report } from './model';

const formatters: Record<ReportFormat, () => Promise<(report: Report) => string | object>> = {
  html: async () => (await import('./html')).toHtml,
  json: async () => (await import('./json')).toJson,
  junit: async () => (await import('./junit')).toJunit,
  sarif: async () => (await import('./sarif')).toSarif,
};

/** A document's text, or for the formats that are JSON, its value. */
export async function renderReport(report: Report, format: ReportFormat): Promise<string | object> {
  return (await formatters[format]())(report);
}

export async function reportText(report: Report, format: ReportFormat): Promise<string> {
  const rendered = await renderReport(report, format);
  return typeof rendered === 'string' ? rendered : `${JSON.stringify(rendered, null, 2)}\n`;
}

import { Download } from 'lucide-react';
import { type ReportFormat, reportFormats } from '#shared/review';
import { Button } from '../ui/button';
import { saveFile } from '../ui/files';
import { Menu, MenuItem } from '../ui/menu';

const formats: Record<ReportFormat, { title: string; extension: string }> = {
  html: { title: 'HTML report', extension: 'html' },
  json: { title: 'JSON', extension: 'json' },
  junit: { title: 'JUnit XML', extension: 'xml' },
  sarif: { title: 'SARIF', extension: 'sarif' },
};

interface Props {
  /** The file's name, without its extension. */
  name: string;
  label?: string;
  small?: boolean;
  render(format: ReportFormat): Promise<string>;
}

export function ExportMenu({ name, label = 'Export', small, render }: Props) {
  const save = async (format: ReportFormat) =>
    saveFile(`${name}.${formats[format].extension}`, await render(format));
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="ghost" small={small} icon={Download}>
          {label}
        </Button>
      }
    >
      {reportFormats.map((format) => (
        <MenuItem key={format} onSelect={() => save(format)}>
          {formats[format].title}
        </MenuItem>
      ))}
    </Menu>
  );
}

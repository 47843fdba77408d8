import { crc32, deflateSync } from 'node:zlib';

const width = 480;
const height = 240;
const margin = 24;
const gridLines = 4;

const colors = { paper: 0, grid: 1, bar: 2, tallestBar: 3 };
const palette = Buffer.from(['f8fafc', 'e2e8f0', 'a5b4fc', '4f46e5'].join(''), 'hex');

/** A bar chart as a PNG file. */
export function barChart(values: number[]): Buffer {
  // A PNG row is a filter byte (0, none) and then one palette index for each pixel.
  const stride = width + 1;
  const rows = Buffer.alloc(stride * height, colors.paper);
  const fill = (left: number, top: number, right: number, bottom: number, color: number) => {
    for (let y = Math.round(top); y < Math.round(bottom); y++) {
      const start = y * stride + 1;
      rows.fill(color, start + Math.round(left), start + Math.round(right));
    }
  };

  const baseline = height - margin;
  const plotHeight = baseline - margin;
  for (let line = 0; line <= gridLines; line++) {
    const y = baseline - (plotHeight * line) / gridLines;
    fill(margin, y, width - margin, y + 1, colors.grid);
  }
  const tallest = Math.max(...values);
  const slot = (width - 2 * margin) / values.length;
  for (const [index, value] of values.entries()) {
    const left = margin + slot * (index + 0.2);
    const color = value === tallest ? colors.tallestBar : colors.bar;
    fill(left, baseline - (plotHeight * value) / tallest, left + slot * 0.6, baseline, color);
  }
  return png(rows);
}

function png(rows: Buffer): Buffer {
  const eightBitPalette = Buffer.from([8, 3, 0, 0, 0]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([uint32(width), uint32(height), eightBitPalette])),
    chunk('PLTE', palette),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

const width = 16;

/** Offsets, bytes and their ASCII, sixteen to a line. */
export function hexDump(bytes: Uint8Array): string {
  const lines: string[] = [];
  for (let offset = 0; offset < bytes.length; offset += width) {
    const row = [...bytes.subarray(offset, offset + width)];
    const hex = row.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const ascii = String.fromCharCode(...row).replace(/[^ -~]/g, '.');
    lines.push(`${offset.toString(16).padStart(6, '0')}  ${hex.padEnd(width * 3)} ${ascii}`);
  }
  return lines.join('\n');
}

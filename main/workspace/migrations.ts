const files = import.meta.glob<string>('./formats/*/*.sql', {
  eager: true,
  query: '?raw',
  import: 'default',
});

/** The SQL in `formats/N` turns format N - 1 into N. A released folder never changes. */
export const migrations: string[] = [];
for (const [path, sql] of Object.entries(files)) {
  const index = Number(path.split('/')[2]) - 1;
  migrations[index] = (migrations[index] ?? '') + sql;
}

export const currentFormat = migrations.length;

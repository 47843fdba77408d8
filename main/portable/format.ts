import { z } from 'zod';
import { checkSize } from '#main/files';
import { agentCalls } from '#shared/api/agents';
import { scenarioSchema, variableSetsSchema } from '#shared/api/scenarios';
import { locate } from '#shared/card/locate';
import { decodeCard, parseCard } from '#shared/card/parse';
import { type Path, toPointer, valueAt } from '#shared/card/pointer';
import { excerpt } from '#shared/format';
import { limits } from '#shared/limits';
import { fail, toProblem } from '#shared/problem';
import { isWebUrl, parseAddress } from '#shared/url';
import { portableCard } from './card-text';

export const exportFormat = 1;

const webUrl = z.string().trim().refine(isWebUrl, 'This is not an http or https URL');
const optionalText = z.string().optional();

const source = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('url'), url: webUrl }),
  z.strictObject({ kind: z.literal('file'), name: z.string() }),
  z.strictObject({ kind: z.literal('pasted') }),
  z.strictObject({
    kind: z.literal('endpoint'),
    url: z.string().refine(parseAddress, 'This is not an address'),
  }),
  z.strictObject({ kind: z.literal('demo') }),
  // A connection is described and never named by its id, which is also its name in the keychain.
  z.strictObject({
    kind: z.literal('nacos'),
    connection: z
      .strictObject({
        name: optionalText,
        addresses: z.array(webUrl).min(1),
        contextPath: optionalText,
        namespace: optionalText,
        group: optionalText,
        consoleAddress: optionalText,
        username: optionalText,
      })
      .optional(),
    namespace: z.string(),
    listing: z.enum(['a2a', 'service', 'config']),
    group: z.string(),
    name: z.string(),
  }),
]);

const waiver = z.strictObject({
  rule: z.string().trim().min(1),
  pointer: optionalText,
  message: optionalText,
  reason: z.string().trim().min(1, 'A waiver needs a reason'),
});

const agent = z.strictObject({
  name: optionalText,
  source,
  settings: agentCalls['agents.configure'].input.shape.settings.strict().optional(),
  trustedKey: optionalText,
  waivers: z.array(waiver).optional(),
  scenarios: z.array(scenarioSchema).optional(),
  /** Where the card came from, when that is not the source's own URL. */
  cardUrl: webUrl.optional(),
  card: portableCard.optional(),
  /** The approved version, or `"current"` when that is `card`. */
  baseline: z.union([z.literal('current'), portableCard], 'A baseline is "current" or a card').optional(),
});
export type PortableAgent = z.infer<typeof agent>;

const portable = z.strictObject({
  format: z.literal(exportFormat),
  variables: variableSetsSchema.optional(),
  agents: z.array(agent),
});
export type Portable = z.infer<typeof portable>;

/** A file that has been read, and can still say where in it something is wrong. */
export class ExportFile {
  readonly content: Portable;
  private readonly text: string;

  constructor(
    private readonly name: string,
    bytes: Buffer,
  ) {
    checkSize(name, bytes.length, limits.exportBytes);
    this.text = decodeCard(bytes);
    const parsed = parseCard(this.text);
    if (!parsed.ok)
      fail('invalid-input', `${name}: ${parsed.message.replace(/(?<=the |JSON )card/i, 'file')}`);
    const { format } = parsed.json;
    if (format === undefined && parsed.json.agents === undefined)
      fail(
        'invalid-input',
        `${name} is JSON, but not an export of A2A Loupe.`,
        'An export has "format" and "agents".',
      );
    if (typeof format === 'number' && format > exportFormat) {
      const message = `${name} has format ${format}, and this A2A Loupe reads up to ${exportFormat}.`;
      fail('invalid-input', message, 'Update A2A Loupe to read it.');
    }
    const { data, error } = portable.safeParse(parsed.json);
    this.content = data ?? this.explain(error?.issues ?? [], parsed.json);
  }

  refuse(path: Path, cause: string, hint?: string): never {
    const [{ line, column } = { line: 1, column: 1 }] = locate(this.text, [path]);
    const place = `line ${line}, column ${column}, ${excerpt(toPointer(path), 200)}`;
    fail('invalid-input', `${this.name}: ${cause.replace(/\.$/, '')} (${place}).`, hint);
  }

  /** Gives a failure of `work` its place in the file. */
  at<Result>(path: Path, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const { code, message, hint } = toProblem(error);
      if (code === 'invalid-input' || code === 'limit') this.refuse(path, message, hint);
      throw error;
    }
  }

  /** A misspelt name is also a missing one, and the misspelling is what to show. */
  private explain(issues: z.core.$ZodIssue[], json: unknown): never {
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
    const path = (issue?.path ?? []).filter((step) => typeof step !== 'symbol');
    if (issue?.code === 'unrecognized_keys') {
      const [key = ''] = issue.keys;
      this.refuse([...path, key], `There is no field "${excerpt(key)}" here`);
    }
    if (valueAt(json, path) === undefined) this.refuse(path, `"${path.at(-1)}" is missing`);
    this.refuse(path, issue?.message ?? 'This cannot be read');
  }
}

import { z } from 'zod';
import { taskStates } from '../a2a/model';
import type { Outcome } from '../conformance';
import { messageOf } from '../problem';
import { mostRepeats, type ScenarioRun } from '../scenario';
import { hasVariables, variableName } from '../variables';
import { chatCalls } from './chat';
import { agentId, jobId, returns, rowId } from './contract';

const filled = (what: string) => z.string().min(1, `${what} is empty`);
const name = z.string().trim().min(1, 'The name is empty').max(200);

const pattern = filled('The pattern').superRefine((source, context) => {
  try {
    // One with variables is checked once they have their values.
    if (!hasVariables(source)) new RegExp(source);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

const expectation = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('state'), state: z.enum(taskStates) }),
  z.strictObject({ kind: z.literal('contains'), text: filled('The text to find') }),
  z.strictObject({ kind: z.literal('matches'), pattern, ignoreCase: z.boolean().optional() }),
  z.strictObject({
    kind: z.literal('data'),
    pointer: z
      .string()
      .trim()
      .regex(/^(\/|$)/, 'A JSON Pointer starts with a slash, as in /items/0/name'),
    equals: z.custom<unknown>((value) => value !== undefined, 'The value to compare with is missing'),
  }),
  z.strictObject({
    kind: z.literal('artifact'),
    mediaType: z.string().trim().min(1, 'The media type is empty'),
  }),
  z.strictObject({
    kind: z.literal('time'),
    seconds: z.number('A time limit is a number of seconds').positive('A time limit is above 0').max(86_400),
  }),
  z.strictObject({ kind: z.literal('no-errors') }),
]);
export type Expectation = z.infer<typeof expectation>;

const { draft, options } = chatCalls['chat.send'].input.shape;

const turn = z
  .strictObject({
    text: z.string().optional(),
    /** Sent after the text. */
    parts: draft.shape.parts.optional(),
    extensions: draft.shape.extensions,
    metadata: draft.shape.metadata,
    options: options.omit({ pushConfig: true, returnImmediately: true }).strict().optional(),
    expect: z.array(expectation),
  })
  .refine(({ text, parts }) => text || parts, 'The turn has nothing to send');
export type ScenarioTurn = z.infer<typeof turn>;

export const scenarioSchema = z.strictObject({
  name,
  /** Where to find the agent, such as `{{url}}`. With none, the agent that it belongs to is called. */
  address: z.string().trim().optional(),
  turns: z.array(turn).min(1, 'A scenario needs a turn'),
});
export type Scenario = z.infer<typeof scenarioSchema>;

export const variableSetsSchema = z.record(name, z.record(z.string().regex(variableName), z.string()));
export type VariableSets = z.infer<typeof variableSetsSchema>;

export interface SavedScenario {
  id: number;
  agentId: string;
  scenario: Scenario;
}

export interface ScenarioSummary {
  id: number;
  name: string;
  /** Of the latest run since it was last edited. */
  outcome?: Outcome;
}

export interface ImportSummary {
  added: Record<'agents' | 'approvals' | 'waivers' | 'scenarios' | 'variableSets', number>;
  /** What the workspace had in another form, and takes from the file. */
  replaced: string[];
  /** What the file asks for and does not get. */
  notes: string[];
}

export const scenarioCalls = {
  'scenarios.list': returns<ScenarioSummary[]>()({ agentId }),
  'scenarios.get': returns<SavedScenario>()({ scenarioId: rowId }),
  /** The service checks `scenario`, so that a fault is named by its turn. */
  'scenarios.save': returns<number>()({
    agentId,
    scenarioId: rowId.optional(),
    scenario: z.custom<Scenario>(),
  }),
  'scenarios.fromConversation': returns<number>()({ conversationId: rowId, name: z.string() }),
  'scenarios.remove': returns()({ scenarioId: rowId }),
  'scenarios.run': returns()({
    scenarioId: rowId,
    variableSet: z.string().optional(),
    everyInterface: z.boolean().optional(),
    repeats: z.int().min(1).max(mostRepeats).optional(),
    jobId,
  }),
  /** Null when it has not run since it was last edited. */
  'scenarios.latestRun': returns<ScenarioRun | null>()({ scenarioId: rowId }),

  'variables.list': returns<VariableSets>()({}),
  /** With no `values` the set is removed. */
  'variables.save': returns()({ name: z.string(), values: z.record(z.string(), z.string()).optional() }),

  'portable.export': returns<string>()({}),
  /** With `dryRun` it changes nothing, and tells what it would do. */
  'portable.import': returns<ImportSummary>()({
    fileName: z.string(),
    base64: z.string(),
    dryRun: z.boolean().optional(),
  }),
};

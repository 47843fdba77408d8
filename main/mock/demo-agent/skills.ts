import { plural } from '#shared/format';
import type { JsonObject } from '#shared/json';
import { everyInterface } from '../card';
import { echo, splitWords } from '../echo';
import { type Turn, textPart } from '../turn';
import { guide } from './guide';
import { salesReport } from './report';

const guideMs = 1000;
const workSeconds = { usual: 30, most: 3600 };

function stream(turn: Turn): Promise<void> {
  const chunks = splitWords(guide).map((word) => [textPart(word, 'text/markdown')]);
  turn.working('Writing the guide…');
  return turn.answer('Guide', chunks, guideMs / chunks.length);
}

function confirmBooking(turn: Turn): Promise<void> {
  return turn.answer('Booking', [[textPart(`Booked a table for ${turn.text.trim()}.`)]]);
}

function report(turn: Turn): Promise<void> {
  turn.working('Adding up the week…');
  return turn.answer('Sales report', [salesReport()]);
}

async function work(turn: Turn): Promise<void> {
  const seconds = Number(/\d+(\.\d+)?/.exec(turn.text)?.[0] ?? workSeconds.usual);
  if (seconds > workSeconds.most) {
    return turn.fail(`I work for ${workSeconds.most} seconds at most. Ask for a shorter time.`);
  }
  for (let done = 0; done < seconds; done++) {
    turn.working(`Working: ${done} of ${seconds} s done.`);
    await turn.wait(1000 * Math.min(1, seconds - done));
  }
  await turn.answer('Result', [[textPart(`Worked for ${plural(seconds, 'second')}.`)]]);
}

/** Each skill's id is the first word that selects it. */
const skills = [
  {
    id: 'stream',
    name: 'Stream an answer',
    description: 'Writes a short Markdown guide, a word at a time.',
    tags: ['streaming', 'markdown'],
    examples: ['Stream a short guide to A2A'],
    run: stream,
  },
  {
    id: 'book',
    name: 'Ask for input',
    description: 'Asks a question, and finishes the same task when you reply.',
    tags: ['input-required', 'multi-turn'],
    examples: ['Book a table'],
    run: (turn: Turn) => turn.ask('For how many people?'),
  },
  {
    id: 'report',
    name: 'Return files and data',
    description: 'Returns made-up sales figures as text, a PNG chart, a CSV file and structured data.',
    tags: ['files', 'data'],
    examples: ["Report this week's sales"],
    run: report,
  },
  {
    id: 'work',
    name: 'Run a long task',
    description: 'Works for as many seconds as you say, reporting progress. Cancel it or subscribe to it.',
    tags: ['long-running', 'cancel'],
    examples: ['Work for 30 seconds'],
    run: work,
  },
  {
    id: 'fail',
    name: 'Fail',
    description: 'Ends the task in the failed state, with an explanation.',
    tags: ['errors'],
    examples: ['Fail on purpose'],
    run: (turn: Turn) =>
      turn.fail('This task failed because you asked it to. Nothing is wrong with the agent.'),
  },
  {
    id: 'echo',
    name: 'Echo',
    description: 'Repeats any other message, and returns the files and data sent with it.',
    tags: ['echo'],
    examples: ['Hello there'],
    run: echo,
  },
];

export const demoCard: JsonObject = {
  name: 'Demo agent',
  description: 'The agent built into A2A Loupe. The first word of a message picks the skill.',
  supportedInterfaces: everyInterface,
  version: '1.0.0',
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: [
    'text/plain',
    'application/json',
    'text/*',
    'image/*',
    'audio/*',
    'video/*',
    'application/pdf',
    'application/xml',
    'application/zip',
    'application/octet-stream',
  ],
  defaultOutputModes: ['text/plain', 'text/markdown', 'application/json', 'image/png', 'text/csv'],
  skills: skills.map(({ run: _run, ...skill }) => skill),
};

export function respond(turn: Turn): Promise<void> | void {
  // Only a booking ever waits for a reply.
  if (turn.isReply) return confirmBooking(turn);
  const firstWord = /[\p{L}\p{N}]{1,20}/u.exec(turn.text)?.[0].toLowerCase();
  const run = skills.find(({ id }) => id === firstWord)?.run ?? echo;
  return run(turn);
}

import { plainCard } from '#main/mock/card';
import { Mocks } from '#main/mock/mocks';
import type { Services } from '#main/services';
import type { FixedReply } from '#shared/api/mocks';
import type { Example, Member, Team, TeamDefinition } from '#shared/api/teams';
import { Teams } from './teams';

interface Role {
  name: string;
  description: string;
  instruction: string;
  reply: FixedReply;
}

const orders = { Mon: 42, Tue: 51, Wed: 47, Thu: 68, Fri: 74 };

function chart(): string {
  const bars = Object.entries(orders).map(([day, count], index) => {
    const x = 24 + index * 56;
    return `<rect x="${x}" y="${130 - count * 1.4}" width="40" height="${count * 1.4}" rx="4" fill="#5a60e0"/>
      <text x="${x + 20}" y="${124 - count * 1.4}">${count}</text><text x="${x + 20}" y="148">${day}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="312" height="160" font-family="sans-serif" font-size="12"
    text-anchor="middle" fill="#808594">${bars.join('')}</svg>`;
}

const examples: Record<Example, Omit<TeamDefinition, 'members'> & { roles: Role[] }> = {
  order: {
    name: 'Order and stock',
    mode: 'chain',
    request: '3 desk lamps for the Hangzhou office',
    roles: [
      {
        name: 'Order agent',
        description: 'Turns a request into an order.',
        instruction: '',
        reply: {
          text: 'Order A-1042 is placed: {{input}}',
          data: { orderId: 'A-1042', items: '{{input}}' },
          files: [{ name: 'order.txt', mediaType: 'text/plain', text: 'Order A-1042\n{{input}}\n' }],
          workMs: 700,
        },
      },
      {
        name: 'Stock agent',
        description: 'Reserves the stock for an order.',
        instruction: '',
        reply: {
          text: 'Stock is reserved for order {{data.orderId}}: {{data.items}}. Filed {{files}}.',
          data: { orderId: '{{data.orderId}}', reserved: true, replica: '{{port}}' },
          workMs: 700,
        },
      },
    ],
  },
  report: {
    name: 'Weekly report',
    mode: 'star',
    merges: true,
    request: "This week's orders",
    roles: [
      {
        name: 'Analysis agent',
        description: 'Finds the trend in the figures.',
        instruction: 'Find the trend.',
        reply: {
          text: 'Orders rose from 42 on Monday to 74 on Friday, 282 in all.',
          workMs: 700,
        },
      },
      {
        name: 'Chart agent',
        description: 'Draws the figures.',
        instruction: 'Draw the orders by day.',
        reply: {
          text: 'A bar chart of the orders by day is attached.',
          files: [{ name: 'orders.svg', mediaType: 'image/svg+xml', text: chart() }],
          workMs: 1200,
        },
      },
      {
        name: 'Report agent',
        description: 'Writes a report from findings and charts.',
        instruction: '',
        reply: { text: '# Weekly report\n\n{{input}}', attachInput: true, workMs: 600 },
      },
    ],
  },
};

/** Teams whose members are ordinary mocks, which the user can change, break and register like any other. */
export class Examples {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: Services) {}

  /** One at a time, so that a double click adds one team. */
  add(example: Example): Promise<Team> {
    const added = this.last.then(() => this.findOrMake(example));
    this.last = added.catch(() => {});
    return added;
  }

  private async findOrMake(example: Example): Promise<Team> {
    const teams = this.services.use(Teams);
    const { roles, ...definition } = examples[example];
    let { name } = definition;
    // A team of that name may be the user's own, or may have lost a member.
    for (let copy = 2, saved = teams.named(name); saved; copy++, saved = teams.named(name)) {
      if (teams.get(saved.id).members.every(({ mockId, problem }) => mockId && !problem)) return saved;
      name = `${definition.name} ${copy}`;
    }
    const members = await Promise.all(roles.map((role) => this.cast(role)));
    return teams.save({ ...definition, name, members });
  }

  private async cast({ name, description, instruction, reply }: Role): Promise<Member> {
    const mocks = this.services.use(Mocks);
    const skills = [{ id: 'answer', name, description, tags: ['example'] }];
    const { id } = mocks.create({ name, card: plainCard(name, { description, skills }), replies: [reply] });
    return { agentId: await mocks.addAgent(id), mockId: id, instruction };
  }
}

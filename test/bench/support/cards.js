/** A sound A2A 1.0 card. */
export function cardOf(name, { skillCount = 3, mode = 'text/plain', url, binding = 'JSONRPC' } = {}) {
  const skills = Array.from({ length: skillCount }, (_, index) => ({
    id: `skill-${index}`,
    name: `Skill ${index}`,
    description: 'Looks an order up by its number, and says where it is and when it will arrive.',
    tags: ['orders', 'tracking'],
    examples: ['Where is order 1042?'],
    inputModes: [mode],
  }));
  const card = {
    name,
    description: 'Answers questions about orders, deliveries and returns.',
    version: '1.0.0',
    supportedInterfaces: [
      { url: url ?? 'https://agent.example.com/a2a', protocolBinding: binding, protocolVersion: '1.0' },
    ],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain', 'text/markdown'],
    skills,
  };
  return JSON.stringify(card, null, 2);
}

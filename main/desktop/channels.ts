/** The only two IPC channels. The preload imports this file, so it imports nothing. */
export const channels = { call: 'loupe:call', events: 'loupe:events' } as const;

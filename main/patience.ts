const stepMs = 100;

/**
 * Calls `giveUp` once this process has listened for `ms`, and gives the function that calls that off. A plain
 * timer also counts time in which we were too busy to read, and would blame the agent for our own stall.
 */
export function afterListening(ms: number, giveUp: () => void): () => void {
  let left = ms;
  const timer = setInterval(() => {
    left -= stepMs;
    if (left > 0) return;
    clearInterval(timer);
    giveUp();
  }, stepMs);
  return () => clearInterval(timer);
}

import { spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { excerpt } from '#shared/format';
import { electronEnv, findElectron, type Unavailable } from './electron';

/** Opens the desktop app. Where it cannot, says why and serves the same interface to a browser. */
export async function launch({ workspace }: { workspace?: string }): Promise<void> {
  const args = [join(import.meta.dirname, '../..')];
  if (workspace) args.push(`--workspace=${resolve(workspace)}`);

  const electron = await findElectron();
  const outcome = 'reason' in electron ? electron : await runDesktop(electron.executable, args);
  if ('exitCode' in outcome) {
    process.exitCode = outcome.exitCode;
    return;
  }
  console.error(`Serving A2A Loupe to your browser, because ${outcome.reason}.`);
  const { serve } = await import('./serve');
  await serve({ open: true, workspace });
}

/**
 * Runs the desktop app to its end. It writes `ready` once its window shows. Ending well without that
 * means that it handed over to a running instance.
 */
export function runDesktop(
  executable: string,
  args: string[],
  // macOS and Windows scan a new binary before its first start.
  patienceMs = 90_000,
): Promise<{ exitCode: number } | Unavailable> {
  const child = spawn(executable, args, { env: electronEnv(), stdio: ['ignore', 'pipe', 'pipe'] });
  let ready = false;
  let stopping = false;
  let complaints = '';

  const stop = (signal: NodeJS.Signals) => {
    stopping = true;
    child.kill(signal);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);

  return new Promise((settle) => {
    const finish = (outcome: { exitCode: number } | Unavailable) => {
      clearTimeout(timer);
      process.off('SIGINT', stop).off('SIGTERM', stop);
      // Electron's helper processes can outlive it, and hold these open.
      child.stdout.destroy();
      child.stderr.destroy();
      settle(outcome);
    };
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      finish({ reason: `Electron showed no window within ${patienceMs / 1000} s` });
    }, patienceMs);

    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (!/^ready\r?$/m.test(text)) return;
      ready = true;
      clearTimeout(timer);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (ready) process.stderr.write(text);
      else complaints += text;
    });
    child.on('error', (error) => finish({ reason: `Electron did not start (${error.message})` }));
    child.on('exit', (code, signal) => {
      if (stopping || code === 0) return finish({ exitCode: 0 });
      if (ready) return finish({ exitCode: code ?? 1 });
      const explain = () => {
        const cause = mainComplaint(complaints) || (signal ?? `exit code ${code}`);
        finish({ reason: `Electron did not start (${cause})` });
      };
      // Its last words may still be in the pipe.
      setTimeout(explain, 100);
    });
  });
}

/** Chromium logs harmless errors too, each after a `[pid:time:LEVEL:file]` tag. */
function mainComplaint(log: string): string {
  const lines = log.trim().split('\n');
  const line = lines.find((each) => each.includes('FATAL')) ?? lines.at(-1) ?? '';
  return excerpt(line.replace(/^\[.*?\]/, ''), 240);
}

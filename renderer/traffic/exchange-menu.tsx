import { Ellipsis } from 'lucide-react';
import { create } from 'zustand';
import type { Exchange, TrafficFilter } from '#shared/api/traffic';
import { call } from '../api/client';
import { onWorkspaceChange } from '../shell/navigation';
import { Button } from '../ui/button';
import { saveFile } from '../ui/files';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { formatTime } from '../ui/time';
import { toast } from '../ui/toast';
import { compareExchanges } from './diff-dialog';

const useMarked = create<{ marked?: Exchange }>(() => ({}));
onWorkspaceChange(() => useMarked.setState({}, true));

export async function exportHar(which: TrafficFilter & { exchangeId?: number }) {
  await saveFile(
    which.exchangeId ? `exchange-${which.exchangeId}.har` : 'traffic.har',
    await call('traffic.har', which),
  );
}

async function copyCommand(exchangeId: number) {
  const command = await call('traffic.command', { exchangeId });
  await navigator.clipboard.writeText(command);
  const variables = new Set(command.match(/(?<="\$\{)A2A_\w+(?=:\?\}")/g));
  const hints = [
    variables.size > 0 && `Set ${[...variables].join(', ')} before you run it.`,
    command.includes('A2A_PROTO_DIR') &&
      'Unless the agent offers reflection, set A2A_PROTO_DIR to the folder of a2a.proto.',
  ];
  toast({ message: 'Copied the command.', hint: hints.filter(Boolean).join(' ') || undefined });
}

function mark(marked: Exchange) {
  useMarked.setState({ marked });
  toast({ message: 'Marked.', hint: 'Now choose Compare in the menu of another exchange.' });
}

export function ExchangeMenu({ exchange, onResend }: { exchange: Exchange; onResend(): void }) {
  const { id, request, purpose } = exchange;
  const { resendOf } = purpose;
  const { marked } = useMarked();
  return (
    <Menu
      align="end"
      trigger={<Button small variant="ghost" icon={Ellipsis} aria-label="Exchange actions" />}
    >
      <MenuItem onSelect={onResend}>Edit and resend…</MenuItem>
      <MenuItem onSelect={() => copyCommand(id)}>
        Copy as {request.method === 'GRPC' ? 'grpcurl' : 'cURL'}
      </MenuItem>
      <MenuItem onSelect={() => exportHar({ exchangeId: id })}>Export as HAR</MenuItem>
      <MenuSeparator />
      <MenuItem onSelect={() => mark(exchange)}>Mark for comparison</MenuItem>
      {marked && marked.id !== id && (
        <MenuItem
          detail={`${marked.purpose.label}, ${formatTime(marked.startedAt)}`}
          onSelect={() => compareExchanges(marked.id, id)}
        >
          Compare with the marked one
        </MenuItem>
      )}
      {resendOf && (
        <MenuItem onSelect={() => compareExchanges(resendOf, id)}>Compare with the original</MenuItem>
      )}
    </Menu>
  );
}

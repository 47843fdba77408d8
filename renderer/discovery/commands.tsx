import { useState } from 'react';
import { EndpointDialog } from '../agents/endpoint-dialog';
import { nearestEndpoint } from '../agents/endpoints';
import { call } from '../api/client';
import { always } from '../shell/commands';
import { JsonEditor } from '../ui/code';
import { FormDialog, openDialog } from '../ui/dialog';
import { pickFiles } from '../ui/files';
import { requestFocus } from '../ui/focus';
import { previewFile, previewTyped } from './store';

function PasteDialog() {
  const [text, setText] = useState('');
  return (
    <FormDialog
      title="Paste a card"
      description="An Agent Card of any A2A version."
      action="Preview"
      onSubmit={async () => previewTyped('Pasted JSON', await call('discovery.fromText', { text }))}
    >
      <JsonEditor
        autoFocus
        label="Card JSON"
        className="h-64"
        placeholder='{"name": "Order agent", …}'
        text={text}
        onChange={setText}
      />
    </FormDialog>
  );
}

function askForEndpoint() {
  openDialog(
    <EndpointDialog
      title="An endpoint with no card"
      description="Say where the agent listens and what it speaks."
      action="Preview"
      initial={nearestEndpoint()}
      onSubmit={async (endpoint) =>
        previewTyped(endpoint.url, await call('discovery.fromEndpoint', { endpoint }))
      }
    />,
  );
}

async function askForFile() {
  const [file] = await pickFiles({});
  if (file) await previewFile(file);
}

export const discoveryCommands = {
  'agent.discover': always(() => requestFocus('url')),
  'agent.addFile': always(askForFile),
  'agent.addText': always(() => openDialog(<PasteDialog />)),
  'agent.addEndpoint': always(askForEndpoint),
};

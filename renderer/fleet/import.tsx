import { ChevronDown, FileUp } from 'lucide-react';
import { useState } from 'react';
import { readTextFile } from '../card/card-file';
import { showPage } from '../shell/navigation';
import { Button } from '../ui/button';
import { FormDialog, openDialog } from '../ui/dialog';
import { pickFiles } from '../ui/files';
import { Menu, MenuItem } from '../ui/menu';
import { TextArea } from '../ui/text-area';
import { report } from '../ui/toast';
import { importCards, importList } from './store';

function ListDialog() {
  const [text, setText] = useState('');

  async function readFile() {
    const [file] = await pickFiles({ accept: '.txt,.csv,.tsv,.json,text/*' });
    if (file) setText(await readTextFile(file));
  }

  return (
    <FormDialog title="Import a list of URLs" action="Import" onSubmit={() => importList(text)}>
      <TextArea
        label="URLs"
        hint="One a line, or a table with a column named “url”, as a spreadsheet copies or saves it."
        placeholder="https://orders.example.com"
        value={text}
        onChange={setText}
      />
      <Button icon={FileUp} className="self-start" onClick={() => report(readFile())}>
        Read a file…
      </Button>
    </FormDialog>
  );
}

export const askForList = () => openDialog(<ListDialog />);

async function pickCards(options: Parameters<typeof pickFiles>[0]) {
  const files = await pickFiles(options);
  if (files.length > 0) await importCards(files);
}

export function ImportMenu({ disabled }: { disabled: boolean }) {
  return (
    <Menu
      align="end"
      trigger={
        <Button disabled={disabled}>
          Import <ChevronDown />
        </Button>
      }
    >
      <MenuItem onSelect={askForList}>A list of URLs…</MenuItem>
      <MenuItem onSelect={() => pickCards({ webkitdirectory: true })}>A folder of cards…</MenuItem>
      <MenuItem onSelect={() => pickCards({ accept: '.json', multiple: true })}>Card files…</MenuItem>
      <MenuItem onSelect={() => showPage('registries')}>From Nacos…</MenuItem>
    </Menu>
  );
}

import { limits } from '#shared/limits';
import { describeAdded } from '#shared/scenario';
import { call } from '../api/client';
import { Capped } from '../ui/capped';
import { FormDialog, openDialog } from '../ui/dialog';
import { pickFiles, readBase64, saveFile } from '../ui/files';
import { Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { toast } from '../ui/toast';

export async function exportWorkspace() {
  const { workspace } = await call('app.info', {});
  await saveFile(`${workspace.name.replace(/\.json$/i, '')}.json`, await call('portable.export', {}));
}

/** Shows what the file would change, before it does. */
export async function importWorkspace() {
  const [file] = await pickFiles({ accept: '.json,application/json' });
  if (!file) return;
  const input = { fileName: file.name, base64: await readBase64(file, limits.exportBytes) };
  const preview = await call('portable.import', { ...input, dryRun: true });

  async function apply() {
    const summary = await call('portable.import', input);
    toast({ message: `Imported ${input.fileName}.`, hint: `It added ${describeAdded(summary)}.` });
  }

  openDialog(
    <FormDialog
      title={`Import ${file.name}`}
      description={`The file adds ${describeAdded(preview)} to this workspace. No agent is contacted.`}
      action="Import"
      onSubmit={apply}
    >
      <Section title="It replaces" count={preview.replaced.length}>
        <Capped items={preview.replaced}>{(what) => <p className="wrap-anywhere">{what}</p>}</Capped>
      </Section>
      <Capped items={preview.notes}>{(message) => <ProblemView warning problem={{ message }} />}</Capped>
    </FormDialog>,
  );
}

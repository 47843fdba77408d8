import { Paperclip, X } from 'lucide-react';
import { useState } from 'react';
import type { FixedReply } from '#shared/api/mocks';
import { limits } from '#shared/limits';
import { Button, IconButton } from '../ui/button';
import { JsonEditor } from '../ui/code';
import { FormDialog } from '../ui/dialog';
import { Checkbox, Field, Select, TextField } from '../ui/field';
import { pickAttachments } from '../ui/files';
import { readJson } from '../ui/json-text';
import { TextArea } from '../ui/text-area';
import { report } from '../ui/toast';
import { readWhole } from './numbers';

const states: { value: NonNullable<FixedReply['state']>; label: string }[] = [
  { value: 'completed', label: 'Completed' },
  { value: 'input-required', label: 'Input required' },
  { value: 'failed', label: 'Failed' },
  { value: 'rejected', label: 'Rejected' },
];

export function ReplyDialog({
  initial = {},
  onSave,
}: {
  initial?: FixedReply;
  onSave(reply: FixedReply): unknown;
}) {
  const [reply, setReply] = useState(initial);
  const [dataText, setDataText] = useState(JSON.stringify(initial.data, null, 2) ?? '');
  const [workText, setWorkText] = useState(String(initial.workMs ?? ''));

  const change = (changes: FixedReply) => setReply((last) => ({ ...last, ...changes }));
  const { files = [] } = reply;

  async function attach() {
    change({ files: [...files, ...(await pickAttachments(limits.cardBytes))] });
  }

  function save() {
    const data = dataText.trim() ? readJson(dataText, 'The data') : undefined;
    return onSave({ ...reply, data, workMs: readWhole(workText, 'The time') });
  }

  return (
    <FormDialog title="Fixed reply" action="Save" onSubmit={save}>
      <TextField
        label="When the message contains"
        placeholder="Anything"
        value={reply.when ?? ''}
        onChange={(when) => change({ when })}
      />
      <TextArea
        prose
        label="Text"
        hint="Here and in the data: {{input}}, {{data}}, {{data.some.field}}, {{files}}, {{port}}."
        value={reply.text ?? ''}
        onChange={(text) => change({ text })}
      />
      <Field label="Data">
        <JsonEditor label="Data" placeholder="None" text={dataText} onChange={setDataText} />
      </Field>
      <div className="flex flex-wrap items-center gap-2">
        <Button small icon={Paperclip} onClick={() => report(attach())}>
          Add files
        </Button>
        {files.map((file, index) => (
          <span key={index} className="flex min-w-0 items-center rounded-md bg-hover pl-2 text-sm">
            <span className="truncate">{file.name ?? 'File'}</span>
            <IconButton
              small
              label={`Remove ${file.name ?? 'the file'}`}
              icon={X}
              onClick={() => change({ files: files.toSpliced(index, 1) })}
            />
          </span>
        ))}
      </div>
      <Checkbox
        label="Also return the files and data of the message"
        value={Boolean(reply.attachInput)}
        onChange={(attachInput) => change({ attachInput })}
      />
      <div className="grid grid-cols-2 gap-3">
        <Select
          label="The task ends as"
          options={states}
          value={reply.state ?? 'completed'}
          onChange={(state) => change({ state })}
        />
        <TextField
          label="After working (ms)"
          placeholder="0"
          inputMode="numeric"
          value={workText}
          onChange={setWorkText}
        />
      </div>
    </FormDialog>
  );
}

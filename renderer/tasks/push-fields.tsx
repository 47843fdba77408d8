import { TextField } from '../ui/field';
import { fieldsOf } from '../ui/form';

export type PushForm = Record<'pushUrl' | 'pushId' | 'pushToken' | 'pushScheme' | 'pushCredentials', string>;

export function PushFields({ form, onChange }: { form: PushForm; onChange(form: PushForm): void }) {
  const bind = fieldsOf(form, onChange);
  return (
    <>
      <TextField label="Webhook URL" placeholder="https://example.com/hook" {...bind('pushUrl')} />
      <div className="grid grid-cols-2 gap-3">
        <TextField label="Configuration id" placeholder="The agent’s choice" {...bind('pushId')} />
        <TextField label="Token" type="password" {...bind('pushToken')} />
        <TextField label="Authentication scheme" placeholder="Bearer" {...bind('pushScheme')} />
        <TextField label="Credentials" type="password" {...bind('pushCredentials')} />
      </div>
    </>
  );
}

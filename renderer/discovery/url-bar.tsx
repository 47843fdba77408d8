import { Globe, KeyRound } from 'lucide-react';
import { parseAddress } from '#shared/url';
import { ClearTextWarning } from '../auth/notices';
import { Button } from '../ui/button';
import { Input } from '../ui/field';
import { useFocusTarget } from '../ui/focus';
import { Form } from '../ui/form';
import { Section } from '../ui/layout';
import { Popover } from '../ui/menu';
import { isBlank } from './headers';
import { HeadersEditor } from './headers-editor';
import { discover, useDiscovery } from './store';

export function UrlBar() {
  const { url, headers, headersOpen } = useDiscovery();
  const field = useFocusTarget<HTMLInputElement>('url');
  return (
    <Form className="flex gap-1.5" onSubmit={discover}>
      <div className="relative flex flex-1 items-center">
        <Globe className="pointer-events-none absolute left-2.5 text-muted" />
        <Input
          ref={field}
          aria-label="Agent URL"
          placeholder="Agent URL: a card, an endpoint or host:port"
          className="pr-24 pl-8"
          value={url}
          onChange={(event) => useDiscovery.setState({ url: event.target.value })}
        />
        <Popover
          label="Card headers"
          align="end"
          className="w-120"
          open={headersOpen}
          onOpenChange={(open) => useDiscovery.setState({ headersOpen: open })}
          trigger={
            <Button
              small
              variant="ghost"
              icon={KeyRound}
              aria-label="Card headers"
              className="absolute right-0.5"
            >
              Headers
              {!isBlank(headers) && <span className="size-1.5 rounded-full bg-accent" />}
            </Button>
          }
        >
          <Form onSubmit={discover}>
            <Section
              title="Card headers"
              text="They go only with fetching the card, never with calls. Their values are kept in the keychain."
            >
              <ClearTextWarning address={parseAddress(url)?.origin} />
              <HeadersEditor
                value={headers}
                onChange={(form) => useDiscovery.setState({ headers: form, headersOrigin: undefined })}
              />
              <div className="flex items-center justify-between gap-3 pt-1">
                <p className="text-sm text-muted">Blank keeps the saved headers, and {'{}'} clears them.</p>
                <Button type="submit">Fetch the card</Button>
              </div>
            </Section>
          </Form>
        </Popover>
      </div>
      <Button type="submit" variant={url ? 'primary' : 'plain'} className="w-20">
        Discover
      </Button>
    </Form>
  );
}

import { Dialog, openDialog } from '../ui/dialog';
import type { WireRef } from '../ui/inspect';
import { ExchangeView } from './exchange-view';

export function inspectInDialog(at: WireRef) {
  openDialog(
    <Dialog title="Exchange" className="h-[76vh] w-220">
      <ExchangeView at={at} />
    </Dialog>,
  );
}

import type { Problem } from './problem';

/** In the order in which the doctor takes them. */
export const stepTitles = {
  dns: 'DNS',
  tcp: 'TCP',
  tls: 'TLS',
  card: 'Card',
  address: 'Address',
  path: 'Path',
  binding: 'Binding',
  version: 'Version',
  auth: 'Auth',
};

export type StepName = keyof typeof stepTitles;

/** A step that fails has the fields of its problem. One that reads cannot settle may have remedies too. */
export interface Step extends Partial<Problem> {
  name: StepName;
  outcome: 'pass' | 'fail' | 'skipped';
  message: string;
  /** Another address, at which there is a card. */
  cardUrl?: string;
}

/** Always every step. At most one fails, and those after it are skipped. */
export interface Diagnosis {
  steps: Step[];
}

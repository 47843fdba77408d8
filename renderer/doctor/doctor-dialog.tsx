import clsx from 'clsx';
import { CircleCheck, CircleDashed, CircleX, RefreshCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { type Step, stepTitles } from '#shared/diagnosis';
import { type Problem, type Remedy, toProblem } from '#shared/problem';
import { newId } from '../api/client';
import { cancelJob } from '../api/jobs';
import { CredentialsButton } from '../auth/credentials-button';
import { TrustAuthorityButton } from '../auth/trust-authority';
import { Button, Spinner } from '../ui/button';
import { closeDialog, Dialog, openDialog } from '../ui/dialog';
import { NextStepsContext, RemedyContext } from '../ui/next-steps';
import { ProblemView } from '../ui/problem';
import { report } from '../ui/toast';
import { discoverAt, type Subject } from './subject';

const marks = {
  pass: { Icon: CircleCheck, colour: 'text-ok', label: 'passed' },
  fail: { Icon: CircleX, colour: 'text-bad', label: 'failed' },
  skipped: { Icon: CircleDashed, colour: 'text-muted', label: 'skipped' },
};

function StepRow({ step, subject, onFixed }: { step: Step; subject: Subject; onFixed(): void }) {
  const { name, outcome, message, code, remedies, cardUrl } = step;
  const { Icon, colour, label } = marks[outcome];
  return (
    <li className="flex items-start gap-2.5 py-1.5">
      <Icon role="img" aria-hidden={false} aria-label={label} className={clsx('mt-0.75', colour)} />
      <span className={clsx('w-16 shrink-0 font-medium', outcome === 'skipped' && 'text-muted')}>
        {stepTitles[name]}
      </span>
      <div className="min-w-0 flex-1">
        {outcome === 'fail' || remedies ? (
          <ProblemView problem={step} warning={outcome !== 'fail'}>
            {code === 'tls' && <TrustAuthorityButton onTrusted={onFixed} />}
            {name === 'auth' && subject.agentId && (
              <CredentialsButton
                agentId={subject.agentId}
                action="Check again"
                onContinue={() => diagnose(subject)}
              />
            )}
            {cardUrl && (
              <Button small onClick={() => report(discoverAt(cardUrl))}>
                <span className="truncate">Discover {cardUrl}</span>
              </Button>
            )}
          </ProblemView>
        ) : (
          <p className="wrap-anywhere text-muted">{message}</p>
        )}
      </div>
    </li>
  );
}

function summaryOf(steps: Step[]): string {
  const cause = steps.find(({ outcome }) => outcome === 'fail');
  return cause
    ? `The cause is at the step “${stepTitles[cause.name]}”.`
    : 'No fault was found. These steps only read, and send no message.';
}

function DoctorDialog({ subject }: { subject: Subject }) {
  const [jobId, setJobId] = useState(newId);
  const [result, setResult] = useState<{ jobId?: string; steps?: Step[]; problem?: Problem }>({});
  const again = () => setJobId(newId());
  const apply = (remedy: Remedy) => report(subject.apply(remedy).then(again));

  useEffect(() => {
    let active = true;
    const examine = async () => subject.examine(jobId);
    examine().then(
      ({ steps }) => active && setResult({ jobId, steps }),
      (error) => active && setResult({ jobId, problem: toProblem(error) }),
    );
    return () => {
      active = false;
      cancelJob(jobId);
    };
  }, [subject, jobId]);

  const running = result.jobId !== jobId;
  const { steps, problem } = result;
  const isWell = !running && steps?.every(({ outcome }) => outcome !== 'fail');
  return (
    <Dialog title="Diagnosis" className="w-170">
      <p role="status" className="flex items-center gap-2 px-4 pt-0.5 text-muted">
        {running && <Spinner />}
        {running ? 'Checking with reads only. No message is sent.' : steps && summaryOf(steps)}
      </p>
      <div inert={running} className={clsx('overflow-y-auto px-4 py-2', running && 'opacity-45')}>
        <NextStepsContext value={undefined}>
          <RemedyContext value={{ apply }}>
            {problem && <ProblemView problem={problem} />}
            <ol aria-label="Steps">
              {steps?.map((step) => (
                <StepRow key={step.name} step={step} subject={subject} onFixed={again} />
              ))}
            </ol>
          </RemedyContext>
        </NextStepsContext>
      </div>
      <div className="flex justify-end gap-2 border-t bg-sunken px-4 py-2.5">
        <Button icon={running ? undefined : RefreshCw} onClick={running ? closeDialog : again}>
          {running ? 'Cancel' : 'Check again'}
        </Button>
        {isWell && (
          <Button autoFocus variant="primary" onClick={() => report((subject.retry ?? closeDialog)())}>
            {subject.retry ? 'Continue' : 'Done'}
          </Button>
        )}
      </div>
    </Dialog>
  );
}

export function diagnose(subject: Subject) {
  openDialog(<DoctorDialog subject={subject} />);
}

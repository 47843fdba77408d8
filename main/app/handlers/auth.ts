import { Auth } from '#main/auth/auth';
import { fetchExtendedCard } from '#main/auth/extended-card';
import type { authCalls } from '#shared/api/auth';
import type { Handlers } from './handlers';
import { fromBase64, networkHandlers } from './network';

export const authHandlers: Handlers<typeof authCalls> = {
  ...networkHandlers,
  'auth.status': ({ agentId }, { use }) => use(Auth).status(agentId),
  'auth.needed': (_input, { use }) => use(Auth).needed(),
  'auth.save': ({ scheme, value, username, ...binding }, { use }) =>
    use(Auth).save(binding, scheme, value, username),
  'auth.saveCertificate': ({ files, passphrase, ...binding }, { use }) =>
    use(Auth).saveCertificate(binding, files.map(fromBase64), passphrase),
  'auth.saveHeaders': ({ headers, ...binding }, { use }) => use(Auth).saveHeaders(binding, headers),
  'auth.signIn': ({ jobId, ...request }, { use }, { jobs, parts }) =>
    jobs.run(jobId, (signal) =>
      // Where no browser opens, the form still shows the link.
      use(Auth).signIn({
        ...request,
        signal,
        present: ({ url }) => void parts.openLink(url).catch(() => {}),
      }),
    ),
  'auth.clear': ({ agentId, slot }, { use }) => use(Auth).clear(agentId, slot),
  'auth.choose': ({ agentId, requirement }, { use }) => use(Auth).choose(agentId, requirement),
  'auth.useForCard': ({ agentId, forCard }, { use }) => use(Auth).useForCard(agentId, forCard),
  'auth.allowOrigins': ({ agentId, origins, allowed }, { use }) =>
    use(Auth).allowOrigins(agentId, origins, allowed),
  'auth.allowUnverified': ({ agentId, allowed }, { use }) => use(Auth).allowUnverified(agentId, allowed),
  'auth.extendedCard': ({ agentId, jobId }, services, { jobs }) =>
    jobs.run(jobId, (signal) => fetchExtendedCard(services, agentId, { signal })),
};

import { webLinksOnly } from '#main/web/links';

export const openInBrowser = webLinksOnly(async (url) => {
  const { default: open } = await import('open');
  await open(url);
});

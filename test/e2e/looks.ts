import type { Page } from '@playwright/test';
import axe from 'axe-core';

/** Text that is caught while it fades in has too little contrast. */
function stopTransitions() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { transition: none !important }');
  document.adoptedStyleSheets.push(sheet);
}

export async function seriousFindings(page: Page) {
  if (!(await page.evaluate(() => 'axe' in window))) {
    await page.evaluate(stopTransitions);
    await page.evaluate(axe.source);
  }
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Boxes that scroll sideways, or cut their content off there with no ellipsis. */
export function overflowing(page: Page) {
  return page.evaluate(() => {
    const madeToScroll = 'input, select';
    return [...document.querySelectorAll('html, body *')]
      .filter((box) => box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1)
      .filter((box) => {
        const { overflowX, textOverflow } = getComputedStyle(box);
        const clips = overflowX !== 'visible' || box === document.documentElement;
        return clips && textOverflow !== 'ellipsis' && !box.matches(madeToScroll);
      })
      .map((box) => `${box.scrollWidth} px in ${box.clientWidth}: ${box.outerHTML.slice(0, 240)}`);
  });
}

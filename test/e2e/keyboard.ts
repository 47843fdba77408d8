import type { Locator, Page } from '@playwright/test';
import { expect, test } from './steps';

/** Whatever a job needs next is this near to the focus. */
const mostTabs = 8;

/** A user with no mouse. With SCREENSHOTS naming a folder, each step leaves a picture there. */
export function keyboardOn(page: Page) {
  let steps = 0;

  /** The key that leads towards the control, or nothing once it has the focus. */
  const keyTowards = (control: Locator) =>
    control.evaluate((target) => {
      const focused = document.activeElement;
      if (target === focused) return undefined;
      const isBehind = focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
      return isBehind ? 'Shift+Tab' : 'Tab';
    });

  async function reach(control: Locator) {
    await expect(control).toBeEnabled();
    for (let tabs = 0; tabs < mostTabs; tabs++) {
      const key = await keyTowards(control);
      if (!key) break;
      await page.keyboard.press(key);
    }
    await expect(control, `it is within ${mostTabs} presses of Tab`).toBeFocused();
  }

  return {
    reach,
    press: (key: string) => page.keyboard.press(key),
    type: (text: string) => page.keyboard.type(text),
    async use(control: Locator) {
      await reach(control);
      await page.keyboard.press('Enter');
    },
    async fill(field: Locator, text: string) {
      await reach(field);
      await page.keyboard.type(text);
    },
    /** Ends a step: its outcome shows, and the focus has not been lost. */
    async see(step: string, outcome: Locator, focused = page.locator('body :focus')) {
      await expect(outcome, step).toBeVisible();
      await expect(focused, `the focus after: ${step}`).toBeFocused();
      const name = `${test.info().title.split(' ')[0]} ${String(++steps).padStart(2, '0')} ${step}`;
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
    },
  };
}

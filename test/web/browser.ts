import type { Locator, Page } from 'playwright-core';
import root, { type Test } from 'tap';
import { listen } from '../../api/server.js';
import { launchChromium } from '../support/chromium.js';
import { type HarnessOptions, startReprice } from '../support/harness.js';

const browser = await launchChromium();
root.teardown(() => browser.close());

export const PHONE = { width: 360, height: 740 };

/** A page on a real server. A script error, a breach of the policy or an outside request fails the test. */
export async function openConsole(t: Test, options: HarnessOptions = {}) {
  const reprice = await startReprice(t, options);
  const origin = await listen(reprice.app, '127.0.0.1', 0);
  const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, timezoneId: 'UTC' });
  t.teardown(() => context.close());
  await context.clock.setFixedTime(reprice.clock.now());
  const page = await context.newPage();
  page.on('pageerror', (error) => t.fail(`A script failed: ${error.stack}`));
  page.on('console', (message) => {
    if (/Content.Security.Policy/.test(message.text())) t.fail(message.text());
  });
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== origin) t.fail(`An outside request: ${request.url()}`);
  });

  return {
    ...reprice,
    page,
    visit: (route: string) => page.goto(`${origin}/#/${route}`),
    field: (label: string) => page.getByLabel(label, { exact: true }),
    click: (name: string) => page.getByRole('button', { name, exact: true }).click(),
    follow: (name: string) => page.getByRole('link', { name, exact: true }).click(),
    /** Waits until the text is in view. */
    async see(text: string | RegExp, within: Page | Locator = page) {
      await within.getByText(text).first().waitFor();
      t.pass(`shows ${text}`);
    },
    /** The text of each cell, once the table is there. */
    async rows(name: string) {
      const table = page.getByRole('table', { name, exact: true });
      await table.waitFor();
      return table
        .locator('tbody tr')
        .evaluateAll((rows) =>
          rows.map((row) => [...row.children].map((cell) => cell.textContent?.replace(/\s+/g, ' ').trim())),
        );
    },
    figure: (label: string) => page.locator(`dt:text-is("${label}") + dd`).innerText(),
  };
}

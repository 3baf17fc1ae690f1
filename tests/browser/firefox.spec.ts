// A short suite in Firefox. Playwright can drive only its own build of that, so Puppeteer drives the system's.
import { launch, type Page } from "puppeteer-core";
import { expect, inRepository, nativeDigest, serve, test as base } from "./lab.js";

const test = base.extend<{ firefox: Page }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  firefox: async ({}, use) => {
    const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, defaultViewport: { width: 1440, height: 900 } });
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    await browser.close();
    expect(errors).toEqual([]);
  },
});

const press = (page: Page, name: string): Promise<void> => page.locator(`::-p-xpath(//button[@aria-label="${name}" or normalize-space()="${name}"])`).click();

async function textOf(page: Page, selector: string): Promise<string> {
  return page.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);
}

test("Firefox computes the same run, and follows an offer", async ({ firefox, site }) => {
  await firefox.goto(`${site}#gallery=drf&t=2.9`);
  await firefox.waitForSelector(`[data-digest="${nativeDigest(["drf"])}"]`);
  await press(firefox, "Step forward");
  await expect.poll(() => textOf(firefox, "[data-message=offer]")).toContain("5 CPUs, 13 GB");
  await press(firefox, "Play");
  await firefox.waitForSelector("[data-message=accept]");
});

test("Firefox builds by gesture, and keeps the work over a reload", async ({ firefox, site }) => {
  await firefox.goto(site);
  for (const name of ["File", "New cluster", "Create the cluster", "+ Service"]) await press(firefox, name);
  await expect.poll(() => textOf(firefox, "[data-framework=marathon]")).toContain("60 of 60");
  await firefox.hover("[data-agent=a-1]");
  await firefox.mouse.down();
  for (const agent of ["b-1", "c-1"]) await firefox.hover(`[data-agent=${agent}]`);
  await firefox.mouse.up();
  await firefox.waitForSelector("[data-agent=c-21]");

  await firefox.reload();
  await firefox.waitForSelector("[data-agent=c-21]");
});

test("Firefox reloads with the server gone", async ({ firefox }) => {
  const server = await serve(() => inRepository("dist"));
  await firefox.goto(`${server.address}#gallery=drf`);
  await expect.poll(() => firefox.evaluate(() => Boolean(navigator.serviceWorker.controller))).toBe(true);
  server.stop();
  await firefox.reload();
  await firefox.waitForSelector(`[data-digest="${nativeDigest(["drf"])}"]`);
});

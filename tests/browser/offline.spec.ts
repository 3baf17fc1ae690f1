// The service worker: the page with no network, and with a new release on the server.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, inRepository, Lab, nativeDigest, serve, test } from "./lab.js";

test.use({ serviceWorkers: "allow" });

const releaseOf = async (page: Page): Promise<string> => (await page.locator("html").getAttribute("data-release")) ?? "";

async function waitUntilKept(page: Page, file: string): Promise<void> {
  await expect.poll(() => page.evaluate(async (file) => Boolean(navigator.serviceWorker.controller && (await caches.match(file))), file)).toBe(true);
}

/** Makes a later release out of a copy of the site, with the script that stamps a real one. */
function makeNextRelease(folder: string, release: string): void {
  cpSync(inRepository("dist"), folder, { recursive: true });
  for (const name of readdirSync(folder).filter((name) => name.includes(release))) {
    renameSync(join(folder, name), join(folder, name.replace(`-${release}.wasm`, "_bg.wasm").replace(`-${release}`, "")));
  }
  const page = readFileSync(join(folder, "index.html"), "utf8");
  writeFileSync(join(folder, "index.html"), `${page.replaceAll(release, "@RELEASE@")}<!-- later -->`);
  cpSync(inRepository("static/offline.js"), join(folder, "offline.js"));
  execFileSync(inRepository("scripts/stamp-release"), { env: { ...process.env, TRUNK_STAGING_DIR: folder } });
}

test("after one visit the page reloads, edits and imports with the server gone", async ({ page }) => {
  const server = await serve(() => inRepository("dist"));
  const lab = new Lab(page, server.address);
  await lab.open();
  for (const extension of ["js", "wasm"]) await waitUntilKept(page, `engine-${await releaseOf(page)}.${extension}`);
  server.stop();

  await page.reload();
  await lab.openLesson(/Dominant resource fairness/);
  await page.reload();
  await lab.expectDigest(nativeDigest(["drf"]));
  await lab.button("Build on this cluster").click();
  await lab.button("+ Zone").click();
  await expect(lab.zone("b")).toBeVisible();
  await lab.pick("File", "Import");
  await page.getByLabel("Text to import").fill("spark-submit --total-executor-cores 2 job.py");
  await expect(lab.button("Import it")).toBeEnabled();
});

test("a reload takes up a new release whole, and that then works with the server gone", async ({ page }, { outputDir }) => {
  let folder = inRepository("dist");
  const server = await serve(() => folder);
  const lab = new Lab(page, server.address);
  await lab.open("#gallery=drf");
  const old = await releaseOf(page);
  await waitUntilKept(page, `worker-${old}.js`);

  folder = join(outputDir, "next");
  makeNextRelease(folder, old);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.reload();
  await lab.digest();
  const next = await releaseOf(page);
  expect(next).not.toBe(old);
  expect(requested.filter((address) => address.includes(old))).toEqual([]);

  await page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    while (registration.installing ?? registration.waiting) await new Promise((resolve) => setTimeout(resolve, 50));
  });
  server.stop();
  await page.reload();
  await lab.expectDigest(nativeDigest(["drf"]));
  expect(await releaseOf(page)).toBe(next);
});

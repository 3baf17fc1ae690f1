// Scenarios that could freeze the page, and workers that stall, die or are of another release.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test as plain } from "@playwright/test";
import { expect, inRepository, Lab, manyWhatIfs, nativeDigest, offerlab, serve, test } from "./lab.js";

const DRF = offerlab(["gallery", "drf"]);
const withDelay = (microseconds: number): string => `costs.network_delay = "${microseconds}us"\n${DRF}`;

/** These tests break requests on purpose, which the usual fixture would count as faults. */
const broken = plain.extend<{ lab: Lab }>({
  lab: async ({ page }, use) => {
    const server = await serve(() => inRepository("dist"));
    const lab = new Lab(page, server.address);
    await lab.open("#gallery=drf");
    await lab.tab("Code");
    await expect.poll(() => page.workers().length).toBeGreaterThan(0);
    await use(lab);
    server.stop();
  },
});

async function edit(lab: Lab, microseconds: number): Promise<void> {
  await lab.source.fill(withDelay(microseconds));
  await lab.expectDigest(nativeDigest(["-"], withDelay(microseconds)));
}

test("a short scenario of a hundred million tasks is refused", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await lab.tab("Code");
  await lab.source.fill(`agents.w = { count = 100000, resources = "cpus:1000;mem:1000GB" }
    frameworks.f = { kind = "custom", count = 1000, work.j = { tasks = 100000, running_on = ["agents.w"] } }`);
  await expect(page.getByRole("list", { name: "Errors and notes" })).toContainText("more than 500,000 tasks in place");
});

test("a million lines are edited a part at a time, and an error leads to its line", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  const text = `title = "Long"\n${"\n".repeat(999_998)}duration = "never"\n# the end\n`;
  await page.locator("input[type=file]").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
  await lab.tab("Code");
  await expect(page.getByText("Lines 1 to 500 of 1,000,001")).toBeVisible();
  await page.getByRole("button", { name: /^line 1000000/ }).click();
  await expect(lab.source).toBeFocused();
  await page.keyboard.type("# ");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Long");
  await expect(page.getByRole("button", { name: /^line 1000000/ })).toBeHidden();
  await page.keyboard.press("Control+z");
  await expect(lab.source).toHaveValue(/\nduration = "never"\n# the end\n$/);

  await page.getByLabel("Find a text or a line").fill("Long");
  await page.keyboard.press("Enter");
  await expect(lab.source).toHaveValue(/^title = "Long"/);
  await lab.button("Later").click();
  await expect(page.getByText("Lines 501 to 1,000 of")).toBeVisible();
});

test("a reload keeps what was just typed into a long text", async ({ lab, page }) => {
  await lab.openText(`title = "Long"\n${"# A remark.\n".repeat(3000)}`);
  await lab.tab("Code");
  await lab.source.press("Control+Home");
  await page.keyboard.type("# First.\n");
  await page.reload();
  expect(await lab.text()).toMatch(/^# First\.\ntitle/);
});

broken("the small module goes on if the fast one is not WebAssembly", async ({ lab, page }) => {
  await page.context().route("**/engine-*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Welcome" }));
  const started = page.waitForEvent("worker");
  await edit(lab, 300);
  await started;
  await edit(lab, 400);
  await expect(page.getByRole("alert")).toBeEmpty();
});

broken("a worker that ends without a word is noticed, and can be started again", async ({ lab, page }) => {
  await page.context().route("**/engine-*", (route) => route.abort());
  await page.workers()[0].evaluate(() => void setTimeout(close));
  await lab.source.fill(withDelay(300));
  await expect(page.getByRole("alert")).toContainText("The simulator is not answering");
  await lab.button("Start it again").click();
  await lab.expectDigest(nativeDigest(["-"], withDelay(300)));
  await expect(page.getByRole("alert")).toBeEmpty();
});

broken("a reply of another layout asks for a reload", async ({ lab: { page } }) => {
  await page.workers()[0].evaluate(() => postMessage(new Uint8Array([200, 1, 2])));
  await expect(page.getByRole("alert")).toContainText("the site has changed since this page was loaded");
});

broken("files that are gone ask for a reload, and a network that is gone says so", async ({ lab, page }) => {
  await page.context().route("**/worker-*.js", (route) => route.fulfill({ status: 404 }));
  await lab.button("Compare").click();
  await expect(page.getByRole("alert")).toContainText("the site has changed");
  await page.context().route("**/worker-*.js", (route) => route.abort());
  await lab.button("Compare").click();
  await expect(page.getByRole("alert")).toContainText("Check the connection");
});

broken("a panic of the page shows a message, and a reload brings back the text", async ({ lab, page }) => {
  await edit(lab, 300);
  // A panic ends in a trap, which the browser reports in this way.
  await page.evaluate(() => reportError(new WebAssembly.RuntimeError("unreachable")));
  await lab.button("Reload").click();
  await expect(page.locator(".crash")).toBeHidden();
  expect(await lab.text()).toBe(withDelay(300));
});

// docs/performance.md has the target, which is lower. This keeps the size from creeping up, with 1 % to spare for another machine's build.
const MAX_FIRST_VISIT_BYTES = 1_270_000;

test("a first visit downloads no more than it did", async ({ lab, page }) => {
  const files = new Set<string>();
  page.context().on("request", (request) => files.add(new URL(request.url()).pathname.split("/").pop() || "index.html"));
  await lab.open();
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(inRepository(`dist/${file}`))).length, 0);
  console.log(`A first visit is ${bytes} bytes, gzipped.`);
  expect(bytes).toBeLessThan(MAX_FIRST_VISIT_BYTES);
});

test("the what-ifs of a large scenario are checked by a worker, and it then runs", async ({ lab, page }) => {
  const text = manyWhatIfs();
  await lab.open("#gallery=drf");
  const before = await lab.digest();
  await page.locator("input[type=file]").setInputFiles({ name: "many.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
  const notice = page.getByText("This large scenario's what-ifs are being checked");
  const placeholder = page.getByText("Its what-ifs are being checked");
  await expect(notice).toBeVisible();
  await expect(placeholder).toBeVisible();
  await expect(page).toHaveTitle(/Many what-ifs/);
  await expect(notice).toBeHidden();
  await expect(placeholder).toBeHidden();
  await expect.poll(() => lab.digest()).not.toBe(before);
});

test("a removal from a large scenario is made by a worker, and can be cancelled", async ({ lab, page }) => {
  await lab.openText(manyWhatIfs());
  await expect(page).toHaveTitle(/Many what-ifs/);
  await lab.tab("Build");
  const notice = page.getByText("Your change is being made and checked");

  await lab.button("Remove spare").click();
  await expect(notice).toBeVisible();
  await lab.button("Cancel the change").click();
  await expect(notice).toBeHidden();

  await lab.button("Remove spare").click();
  await expect(page.getByText("What referred to it was removed too")).toBeVisible();
  await expect(lab.button("Remove spare")).toBeHidden();
});

test("a service's menu stays open and keeps what is typed while a worker renames the service", async ({ lab, page }) => {
  await lab.openText(`${manyWhatIfs()}frameworks.m = { kind = "marathon", apps.api.instances = 4 }\n`);
  await lab.cluster.getByText("4 of 4").click();
  const menu = page.locator(".stage-menu");
  await menu.getByLabel("Name").fill("gateway");
  await page.keyboard.press("Tab");
  await page.keyboard.type("9");
  await expect(menu.locator("strong")).toHaveText("gateway");
  await page.keyboard.press("Enter");
  await expect(lab.cluster).toContainText("of 9");
});

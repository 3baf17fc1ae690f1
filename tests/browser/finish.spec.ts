import { pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, inRepository, nativeDigest, test } from "./lab.js";

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ lab, page }) => {
    await page.emulateMedia({ colorScheme });
    await lab.open("#gallery=hoarding&step=3&t=100");
    await expectAccessible(page);
    for (const tabs of [["Build", "Log"], ["Code", "Metrics"]]) {
      for (const tab of tabs) await lab.tab(tab);
      await expectAccessible(page);
    }
    await lab.button("Compare").click();
    await expectAccessible(page);
    await lab.pick("Review", "Sweep a setting");
    await page.locator(".conclusions li").first().waitFor();
    await expectAccessible(page);
    for (const [menu, item] of [["File", "Import"], ["File", "New cluster"], ["File", "Saved and recent"], ["Review", "Export a report or a plot"]]) {
      await lab.pick(menu, item);
      await expectAccessible(page);
      await page.keyboard.press("Escape");
    }
    await lab.button("Course").click();
    await expectAccessible(page);
  });

  test(`axe finds nothing serious on the stage in the ${colorScheme} theme`, async ({ lab, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    for (const view of ["drf&step=2", "offer-starvation&step=3", "partition&t=420", "subscribe-storm&t=11", "drf&mode=present"]) {
      await lab.open(`#gallery=${view}`);
      await expect(lab.caption).not.toBeEmpty();
      await expectAccessible(page);
    }
    await lab.open();
    await lab.button("Pause").click();
    await expectAccessible(page);
    await page.getByRole("button", { name: /^Build Draw/ }).click();
    await page.getByRole("button", { name: /^Services and batch/ }).click();
    await lab.button("Do something to Zone a").click();
    await lab.button("Fail this zone now").click();
    await expect(lab.zone("a")).toContainText("down");
    await page.getByRole("button", { name: /^Change web/ }).click();
    await expectAccessible(page);
  });
}

test("a phone has no sideways scroll", async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  for (const view of ["", "&compare=fixed", "&mode=embed"]) {
    await lab.open(`#gallery=executor-placement${view}`);
    await expect(page.getByRole("img", { name: /^Plot of/ }).first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
});

test("the keyboard opens the help, and a plot is also a table", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=20&plots=shares");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Help" })).toContainText("Play or pause");
  await page.keyboard.press("Escape");
  await lab.button("Dominant share in use as a table").press("Enter");
  await expect(page.getByRole("figure").getByRole("row").last()).toContainText("66.666766.6667");
});

test("keys are completed in the text", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await lab.tab("Code");
  await lab.source.fill("[master]\n");
  await page.keyboard.type("offer_t");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" = 5");
  await expect(lab.source).toHaveValue("[master]\noffer_timeout = 5");
});

test("a large cluster is a heat map that opens", async ({ lab }) => {
  await lab.open("#gallery=drf");
  await lab.tab("Code");
  await lab.source.fill("[agents.n]\ncount = 5000\nresources = 'cpus:1'");
  await lab.cluster.getByRole("button", { name: /^n-41 to n-50/ }).click();
  await expect(lab.cluster).toContainText("10 of 5,000 agents");
});

test("a worker that cannot start is reported, and can be tried again", async ({ lab, page }) => {
  await page.route("**/worker-*.js", (route) => route.fulfill({ contentType: "text/javascript", body: "throw 1" }), { times: 1 });
  await page.goto(`${lab.site}#gallery=drf`);
  await expect(page.getByRole("alert")).toContainText("Your scenario is safe");
  await lab.button("Run again").click();
  await lab.expectDigest(nativeDigest(["drf"]));
});

test("the policy forbids every other origin", async ({ site, page }) => {
  await page.goto(site);
  const blocked = await page.evaluate(() => new Promise((resolve) => {
    document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    // The same test server, under another name.
    fetch(location.href.replace("127.0.0.1", "localhost")).then(() => resolve("nothing"), () => undefined);
  }));
  expect(blocked).toBe("connect-src");
});

test("a page opened from disk says what to do", async ({ page }) => {
  await page.goto(pathToFileURL(inRepository("dist/index.html")).href);
  await expect(page.getByText("serve this folder over HTTP")).toBeVisible();
});


test("a keyboard keeps its place when its control goes away", async ({ lab, page }) => {
  await lab.open("#gallery=one-offer");
  for (const opener of ["File", "Course", "Share link"]) {
    await lab.button(opener).press("Enter");
    await expect(page.getByRole("dialog")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(lab.button(opener)).toBeFocused();
  }
  await lab.button("Next").press("Enter");
  await expect(page.getByText("step 2 of 5")).toBeVisible();
  await expect(page.locator(".step :focus")).toHaveCount(1);
  await lab.button("File").press("Enter");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog", { name: "New cluster" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(lab.button("File")).toBeFocused();

  await lab.tab("Code");
  await lab.source.fill("duration = 3\nagents.n = { count = 1000, resources = 'cpus:1;mem:999' }");
  await page.getByTitle("n-1 to n-2:").press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(lab.cluster.getByText("n-3", { exact: true })).toBeVisible();
  await expect(lab.cluster.locator(":focus")).toHaveCount(1);
  await page.getByRole("searchbox").fill("zzz");
  await expect(lab.cluster).toContainText("No agent or framework matches");
});

test("a click on an enlarged plot seeks to the time under it", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await lab.open("#gallery=hoarding&t=10&mode=present");
  await lab.button("Show the plots").click();
  const plot = await page.locator(".plot").first().boundingBox() ?? { x: 0, y: 0, width: 0 };
  const x = plot.x + plot.width * 0.7;
  await page.mouse.click(x, plot.y + 10);
  await expect.poll(async () => Math.abs(((await page.locator(".playhead").first().boundingBox())?.x ?? 0) - x)).toBeLessThan(4);
});

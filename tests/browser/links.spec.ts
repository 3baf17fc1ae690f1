import { expect, Lab, offerlab, test } from "./lab.js";

test("a link shows the same moment in a fresh profile", async ({ lab, page, browser, site }) => {
  await lab.open("#gallery=executor-placement&what-if=fixed&t=5");
  const text = (await lab.text()).replace("count = 6", "count = 4 # edited");
  await lab.source.fill(text);
  await expect(lab.cluster).not.toContainText("node-5");
  await lab.tab("Story");
  await page.getByLabel("Step unit").selectOption("allocation");
  await lab.button("Step forward").click();
  await expect(lab.cluster).toContainText("has 4 offers");
  await lab.cluster.locator("[data-agent=node-2]").click();
  await expect(page.getByLabel("Inspector", { exact: true })).toContainText("Outstanding offers");
  const link = await lab.shareLink();

  const other = new Lab(await (await browser.newContext()).newPage(), site);
  await other.page.goto(link);
  await other.expectDigest(await lab.digest());
  await expect.poll(() => other.cluster.ariaSnapshot()).toBe(await lab.cluster.ariaSnapshot());
  expect(await other.text()).toBe(text);
  await other.page.close();
});

test("a damaged link says so, on a page that still works", async ({ lab, page }) => {
  const fragment = new URL(offerlab(["link", "drf"])).hash;
  const garbled = fragment.slice(0, 90) + "AAAAAAAA" + fragment.slice(98);
  for (const [link, words] of [[fragment.slice(0, 300), "cut off"], [garbled, "garbled"], ["#gallery=none", "has no none"]]) {
    await lab.open(link);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await lab.openLesson(/Dominant resource fairness/);
  await expect(lab.cluster).toContainText("machine");
});

test("reload and Back lose no work", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=7");
  const text = (await lab.text()) + "# my work\n";
  await lab.source.fill(text);
  await page.reload();
  expect(await lab.text()).toBe(text);
  await expect(lab.clock).toContainText("00:07.000");
  await lab.openLesson(/Three executors wanted/);
  await expect(lab.cluster).toContainText("node-1");
  await page.goBack();
  await expect(lab.cluster).toContainText("machine");
  expect(await lab.text()).toBe(text);
  await expect(lab.button("Undo")).toBeDisabled();
});

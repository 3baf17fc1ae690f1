import { expect, test } from "./lab.js";

test("a lesson is walked from the course, through its prediction", async ({ lab, page }) => {
  await lab.open();
  await lab.openLesson(/Hoarding/);
  await lab.button("Next").click();
  await expect(page.getByRole("group", { name: "What-if" })).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Findings" })).toHaveCount(0);
  await expect(page.getByRole("img", { name: "Time axis from 00:00.0 to 00:29.0" })).toBeVisible();
  await lab.button("14").click();
  await expect(page.getByLabel("Scenario", { exact: true })).toContainText("The collector holds 4 offers");
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("Hoarding: collector");
  await expect(page.getByText("Checks: both pass")).toBeVisible();
  await lab.button("Present").click();
  await expect(page.getByText("step 1 of")).toBeVisible();
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("button", { name: "Offer timeout" })).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Escape");
  await expect(lab.button("Share link")).toBeVisible();
});

test("an explanation's names are links, and an allocation opens", async ({ lab, page }) => {
  await lab.open("#gallery=offer-starvation&t=900&select=frameworks.jenkins-45");
  const why = page.getByRole("region", { name: "Explanation" });
  await expect(why).toContainText("before its turn came");
  await why.getByRole("button", { name: "a-1", exact: true }).click();
  await expect(page.getByLabel("Inspector", { exact: true }).getByRole("heading", { name: "a-1" })).toBeVisible();
  await lab.cluster.getByRole("button", { name: /^Allocator/ }).click();
  await page.getByRole("region", { name: "Last allocation" }).getByRole("button").first().click();
  await expect(page.getByRole("table", { name: "Shares before and after" })).toBeVisible();
});

test("a remedy is kept, compared, and the comparison travels in the link", async ({ lab, page }) => {
  await lab.open("#gallery=offer-starvation");
  await lab.tab("Inspect");
  await lab.button("Try remedies").click();
  const remedies = page.getByRole("list", { name: "Remedies" });
  await expect(remedies).not.toContainText("running");
  await expect(remedies.getByRole("listitem").first()).toContainText("cures");
  await expect(remedies.getByRole("listitem").filter({ hasText: "Twice as many agents" })).toContainText("no effect");
  await lab.button("Keep as a what-if").first().click();
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("No findings in this run");
  await lab.button("Compare").click();
  const link = await lab.shareLink();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText("They diverge at");
  await expect(page.getByRole("img", { name: "Plot of offers" })).toHaveCount(2);
  await expect(page.getByRole("region", { name: "Each framework" })).toContainText("jenkins-45");
});

test("an embedded page has the story and no editing", async ({ lab, page }) => {
  await lab.open("#gallery=drf&mode=embed");
  await expect(page.getByRole("link", { name: "Open in Offerlab" })).toBeVisible();
  await expect(page.getByRole("tab", { name: "Build" })).toBeHidden();
  await expect(lab.button("Next")).toBeVisible();
});

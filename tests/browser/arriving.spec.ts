// A first visit, and the way through the course.
import { expect, offerlab, test } from "./lab.js";

test("a first visit says what this is, already moves, and offers three ways on", async ({ lab, page }) => {
  await lab.open();
  await expect(page.getByRole("heading", { name: /^Offerlab shows how Mesos/ })).toBeVisible();
  await expect(lab.button("Pause")).toBeVisible();
  await expect(lab.cluster.locator("[data-message]").first()).toBeAttached();
  await expect(page.locator(".welcome .ways strong")).toHaveText(["Learn", "Build", "Import"]);
  await page.getByRole("button", { name: /^Learn/ }).click();
  await expect(page.getByText("Lesson 1 · step 1 of 5")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("button", { name: /^Learn/ })).toBeVisible();
  expect(page.url()).toBe(lab.site);
});

test("a lesson leads to the next, and the course remembers it", async ({ lab, page }) => {
  await lab.open("#gallery=one-offer&step=4");
  await lab.button("Next").click();
  await lab.button("Next lesson").click();
  await expect(page.getByText("Lesson 2 · step 1 of 5")).toBeVisible();

  await page.goto("about:blank");
  await lab.open();
  await expect(page.getByRole("button", { name: /^Learn/ })).toContainText("lesson 2");
  await lab.button("Course").click();
  const lessons = offerlab(["gallery"]).trim().split("\n").length;
  await expect(page.getByRole("dialog")).toContainText(`You have finished 1 of ${lessons} lessons.`);
  await expect(page.getByRole("region", { name: "Offers and fairness" }).getByRole("listitem").first()).toContainText("Finished");
});

test("a double click on Next answers no question, and an embed asks an answered one again", async ({ lab, page }) => {
  await lab.open("#gallery=roles");
  await lab.button("Next").dblclick();
  await expect(page.getByRole("group", { name: "Your prediction" })).toBeVisible();
  await lab.button("12").click();
  await lab.shareLink();
  const embed = await page.getByLabel("To embed it").inputValue();

  await page.setViewportSize({ width: 760, height: 720 });
  await page.goto("about:blank");
  await page.goto(/src="([^"]*)"/.exec(embed)?.[1] ?? "");
  await lab.button("Next").click();
  await expect(page.getByRole("group", { name: "Your prediction" })).toBeVisible();
  await expect(page.getByRole("tab", { name: "Metrics" })).toBeInViewport();
  await expect(page.getByRole("img", { name: /^Time axis/ })).toBeInViewport();
});

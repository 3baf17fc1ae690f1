import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, inRepository, Lab, test } from "./lab.js";

const fixture = (name: string): string => readFileSync(inRepository(`tests/fixtures/${name}`), "utf8");

async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(([name, text]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    return transfer;
  }, [name, text]);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

async function download(lab: Lab, button: string): Promise<Buffer> {
  const [file] = await Promise.all([lab.page.waitForEvent("download"), lab.button(button).click()]);
  return readFileSync(await file.path());
}

test("a dropped state and a pasted change become a downloaded report", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await drop(page, "state.json", fixture("state.json"));
  await expect(page.getByRole("dialog")).toContainText("4 agents with 40 CPUs");
  await page.getByLabel("Replace the names").check();
  await lab.button("Import it").click();
  await expect(lab.cluster).toContainText("framework1");
  await expect(page).toHaveURL(/#unshared$/);
  await page.reload();
  await expect(lab.cluster).toContainText(/node3-1\s*inactive/);
  await expect(page).toHaveURL(/#unshared$/);

  await lab.pick("File", "Import");
  await page.getByLabel("Text to import").fill("spark-submit --total-executor-cores 6 --executor-memory 2G job.py");
  await page.getByLabel("Add as a what-if").check();
  await lab.button("Import it").click();
  await lab.pick("Review", "Export a report or a plot");
  const report = (await download(lab, "Download report")).toString();
  for (const part of ["With the change", "spark.cores.max", "<svg", "#v1."]) expect(report).toContain(part);
  expect(report).not.toMatch(/ledger|corp\.example|SECRET|<script/);
  expect((await download(lab, "Offers received as PNG")).subarray(1, 4).toString()).toBe("PNG");
  expect((await download(lab, "Offers received as SVG")).toString()).toContain("framework1");
  expect((await download(lab, "Outcome as CSV")).toString()).toMatch(/^Run,Findings/);
  await lab.button("Copy Markdown").click();
  await expect(page.getByLabel("Markdown summary")).toHaveValue(/^### Our cluster/);
});

test("an imported state becomes a report with three questions, which prints and fits a phone", async ({ lab, page, context }) => {
  await lab.open("#gallery=drf");
  await drop(page, "state.json", fixture("state.json"));
  await lab.button("Import it").click();
  await lab.pick("Review", "Can we lose a zone, rack or host?");
  const racks = page.getByRole("article", { name: "Can we lose any one rack?" });
  await expect(racks.getByRole("status")).toContainText("Yes. Whichever rack is lost");
  await lab.button("How few agents will do?").click();
  await lab.button("Does anyone starve?").click();
  await expect(page.getByRole("article").getByRole("status")).toHaveCount(3);

  await racks.getByRole("button", { name: "0 of 2" }).click();
  await expect(lab.clock).toContainText("03:20");
  await lab.button("Back to the answers").click();
  await lab.field("question.failure.within").fill("1mins");
  await expect(racks.getByRole("status")).toContainText("where 60 s is allowed");

  await lab.button("Make the report").click();
  const report = await context.newPage();
  await report.setContent((await download(lab, "Download report")).toString());
  for (const question of ["Can we lose any one rack?", "How few agents will do?", "Does anyone starve?"]) {
    await expect(report.locator(".verdict").filter({ hasText: question })).toBeInViewport({ ratio: 1 });
  }
  expect((await report.pdf()).subarray(0, 4).toString()).toBe("%PDF");
  await report.setViewportSize({ width: 375, height: 667 });
  expect(await report.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("a file that is cut short is refused, and the scenario stays", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  const digest = await lab.digest();
  await drop(page, "state.json", fixture("state.json").slice(0, 900));
  await expect(page.getByRole("dialog")).toContainText(/state.json: line \d+, column \d+: The JSON is cut short/);
  await expect(lab.button("Import it")).toBeDisabled();
  await page.keyboard.press("Escape");
  await lab.expectDigest(digest);
});

test("a job history is mapped in the dialog, and its real waits stand beside the simulated ones", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await drop(page, "jobs.csv", "Eingang;Dauer;Tasks;Wait\n03/04/2024 10:00;1,5;4;20\n03/04/2024 10:01;2;2;40\n");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("which column says when a job was submitted?");
  await page.getByLabel("When a job was submitted", { exact: true }).selectOption("Eingang");
  await page.getByLabel("How long it ran", { exact: true }).selectOption("Dauer");
  await expect(dialog).toContainText("Does the day or the month come first");
  await expect(lab.button("Import it")).toBeDisabled();
  await page.getByLabel("Dates", { exact: true }).selectOption("day-first");
  await page.getByLabel("How long it ran, in").last().selectOption("minutes");
  // Four tasks of 1.5 minutes and two of 2 minutes are a sixth of an hour.
  await expect(dialog).toContainText("2 jobs with 6 tasks and 0.17 CPU-hours");
  await page.getByLabel("Start a new scenario").check();
  await page.getByLabel("Replace the names").check();
  await lab.button("Import it").click();
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("On the real cluster it was 30 s, and 40 s at worst");

  await page.reload();
  await lab.pick("File", "Import");
  await expect(page.getByLabel("Replace the names")).toBeChecked();
});

test("a long history runs, and the Code tab shows it a part at a time", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await drop(page, "jobs.csv", ["submitted,duration", ...Array.from({ length: 21_000 }, (_, job) => `${job},1`)].join("\n"));
  await lab.button("Import it").click();
  await page.getByRole("tab", { name: "Code" }).click();
  await expect(page.getByText(/^Lines 1 to \d+ of 21,/)).toBeVisible();
});

test("JSON of an unknown kind is refused, and the scenario stays", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  const digest = await lab.digest();
  await drop(page, "metrics.json", fixture("master/metrics-snapshot.json"));
  await expect(page.getByRole("dialog")).toContainText("This is a master's metrics");
  await page.keyboard.press("Escape");
  await lab.expectDigest(digest);
});

test("a sweep fills in, can be cancelled, and a point opens its run", async ({ lab, page }) => {
  await lab.open("#gallery=offer-starvation");
  await lab.pick("Review", "Sweep a setting");
  await lab.button("Cancel").click();
  await lab.button("Resume").click();
  await expect(page.getByRole("region", { name: "Sweep" })).toContainText("It tips into starvation", { timeout: 90_000 });
  expect(await lab.shareLink()).toContain("&sweep=idle-frameworks");
  await page.getByRole("img", { name: "Plot of the sweep" }).click({ position: { x: 110, y: 300 } });
  await expect(page.getByRole("group", { name: "What-if" })).toContainText("frameworks.jenkins.count = 5");
  await expect(await lab.findings()).toContainText("No findings in this run");
});

test("two tabs keep their scenarios side by side, and full storage is reported", async ({ lab, page, context }) => {
  const other = new Lab(await context.newPage(), lab.site);
  for (const [own, entry] of [[lab, "drf"], [other, "quota"]] as const) {
    await own.open(`#gallery=${entry}`);
    await own.pick("File", "Saved and recent");
  }
  for (const own of [lab, other]) await own.button("Keep the open scenario").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(2);
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try { localStorage.setItem(`filler ${size}`, "x".repeat(size)); } catch { /* A smaller one may still fit. */ }
    }
  });
  await lab.button("Keep the open scenario").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("storage is full");
  await page.getByRole("dialog").getByRole("listitem").first().getByRole("button").first().click();
  await lab.expectDigest(await other.digest());
});

test("blocked storage is reported on a page that still works", async ({ lab, page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("blocked"); } }));
  await lab.open("#gallery=drf");
  await lab.pick("File", "Saved and recent");
  await expect(page.getByRole("dialog")).toContainText("blocks local storage");
});

// Being the scheduler: by hand, and by a script.
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { expect, Lab, nativeDigest, test } from "./lab.js";

const turnOf = (page: Page): Locator => page.getByRole("region", { name: "Your turn" });
const offerOf = (page: Page, agent: string): Locator => turnOf(page).getByRole("group", { name: `Offer of ${agent}` });
const waiting = (page: Page, task: string): Locator => turnOf(page).getByRole("group", { name: "Waiting tasks" }).getByRole("button", { name: task });

async function expectNoSeriousViolation(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.filter((violation) => ["serious", "critical"].includes(violation.impact ?? ""))).toEqual([]);
}

test("decisions are played by drag, key and click, and are the same run in a fresh profile", async ({ lab, page, browser, site }) => {
  await lab.open("#gallery=be-the-scheduler&t=0");
  await lab.button("Take over mine").click();
  await waiting(page, "etl 1").dragTo(offerOf(page, "small"));
  await expect(offerOf(page, "small")).toContainText("2 CPUs, 12 GB left");
  await waiting(page, "render").press(await offerOf(page, "large").locator("kbd").innerText());
  await expect(offerOf(page, "large")).toContainText("etl 2 does not fit here");
  await expectNoSeriousViolation(page);
  await lab.button("Put etl 2 here").click();
  await expect(lab.button("Launch 3 tasks, decline the rest")).toBeVisible();
  await lab.button("Suppress").dblclick();
  await expect(turnOf(page)).toContainText("work is waiting");
  await expect(lab.clock).toContainText("01:10");

  const [link, digest] = [await lab.shareLink(), await lab.digest()];
  expect(nativeDigest([link])).toBe(digest);
  const context = await browser.newContext({ serviceWorkers: "block" });
  const other = new Lab(await context.newPage(), site);
  await other.page.goto(link);
  await other.expectDigest(digest);
  await other.button("Revive").click();
  await expect(waiting(other.page, "index")).toBeEnabled();
  await context.close();

  await page.keyboard.press("Escape");
  await lab.button("Undo").click();
  await expect(lab.button("Launch 3 tasks, decline the rest")).toBeVisible();
});

test("a script is written, broken and mended", async ({ lab, page }) => {
  await lab.open("#gallery=pack-the-queue");
  await lab.button("Open the script").click();
  const [script, errors, checks] = [page.getByLabel("Script of mine"), page.getByRole("list", { name: "Errors" }), page.locator(".checks")];
  await expect(checks).toContainText("3 of 3 fail");

  await script.fill("");
  await script.pressSequentially("fn on_of");
  await page.keyboard.press("Enter");
  await script.pressSequentially(" {\nfor task in queue {\nfor offer in offers {\nif offer.fi\n { lau\n; print(task); }\n}}}");
  await expect(script).toHaveValue(/\n {12}if offer\.fits\(task\) \{ launch\(task, offer\); /);
  await expect(checks.getByRole("listitem").first()).toContainText("pass");
  await expect(page.getByRole("region", { name: "Printed lines" })).toContainText("task 1 of etl 1");
  await expect(lab.clock).toContainText("05:00");
  await expectNoSeriousViolation(page);

  const working = await script.inputValue();
  await script.fill(working.replace("print(task);", "loop { task; }"));
  await expect(errors).toContainText("Line 4: It took more than 2,000,000 operations");
  await expect(page.locator(".source .wrong")).toContainText("loop { task; }");
  await page.reload();
  await lab.button("Open the script").click();
  await expect(script).toHaveValue(/loop \{ task; \}/);

  await lab.pick("Start from an example", "Shortest job first");
  await expect(errors).toBeHidden();
  await expect(checks.getByRole("listitem").filter({ hasText: "Mean job time" })).toContainText("pass");
  await lab.expectDigest(nativeDigest([await lab.shareLink()]));
});

test("a script's maths is the same as on the command line", async ({ lab }) => {
  const functions = ["sin(x)", "tan(x)", "exp(x)", "ln(x)", "log(x, 3.0)", "atan(x, 2.0)", "sinh(x)", "x ** 1.7", "hypot(x, 3.0)"];
  const text = `title = "Maths"\nagents.a.resources = "cpus:1;mem:99"\n[frameworks.f]\nkind = "script"\nscript = '''
    fn on_offers(offers, queue) {
      let last_digits = 0.0;
      for i in 0..20 { let x = random() + 1.0; for y in [${functions.join(", ")}] { last_digits += (y * 1e16) % 997.0; } }
      decline(offers[0], last_digits % 7.0);
    }'''`;
  await lab.openText(text);
  await lab.expectDigest(nativeDigest(["-"], text));
});

test("a hostile script stops with its line, and the page goes on", async ({ lab, page }) => {
  await lab.open("#gallery=write-a-scheduler");
  await lab.button("Open the script").click();
  for (const [index, body] of ["let a = []; loop { a = [a]; }", "let a = []; a.pad(9000, 1); loop { let b = a; }", "on_offers(offers, queue);"].entries()) {
    await page.getByLabel("Script of mine").fill(`${"\n".repeat(index)}fn on_offers(offers, queue) { ${body} }`);
    await expect(page.getByRole("list", { name: "Errors" })).toContainText(new RegExp(`Line ${index + 1}: .* limit`));
  }
});

test("a textbook exercise takes one dialog", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await lab.pick("File", "New DRF exercise");
  await page.getByLabel("The cluster's capacity").fill("84, 12000");
  await page.getByLabel("What one task needs").fill("4, 120\n1, 240");
  await lab.button("Work it out").click();
  await expect(page.locator(".story")).toContainText(/a has 13, .* b has 32/);
  await expect(page.getByRole("row").last()).toContainText("⟨84/84, 9240/12000⟩");
});

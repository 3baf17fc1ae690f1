import { expect, test } from "./lab.js";

test("a fault from the inspector becomes an event at the playhead, with a marker", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=8&select=agents.machine");
  await page.getByLabel("Add an event at the playhead").selectOption({ label: "Crash" });
  await expect(page.getByRole("button", { name: /^Go to event crash/ })).toBeVisible();
  await expect(lab.cluster).toContainText(/machine\s*down/);
  expect(await lab.text()).toContain('[events.crash]\nat = "8secs"\ndo = "crash"\ntarget = "agents.machine"');
});

test("an operator can read a driver's log, and a swamped master's metrics time out", async ({ lab, page }) => {
  await lab.open("#gallery=executor-cap&t=300&select=frameworks.etl");
  await lab.tab("Log");
  await lab.button("Process log").click();
  await page.getByLabel("Filter the log").fill("task_killed");
  await expect(page.getByLabel("Inspector", { exact: true }).getByRole("listitem")).toHaveCount(3);
  await page.goto(`${lab.site}#gallery=subscribe-storm&t=11&select=master`);
  await lab.tab("Metrics");
  await expect(page.getByLabel("Inspector", { exact: true })).toContainText("Timed out");
});

test("any measure can be plotted, and the sequence diagram seeks", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=3&plots=sequence");
  await page.getByRole("img", { name: "Plot of sequence" }).click({ position: { x: 300, y: 30 } });
  await expect(lab.clock).toContainText(/00:0[12]/);
  await page.getByLabel("More plots").selectOption("measure-offer_cpus");
  await page.getByRole("img", { name: "Plot of measure-offer_cpus" }).hover({ position: { x: 600, y: 30 } });
  await expect(page.getByRole("tooltip")).toContainText("all: 0");
});

test("a run that hits its event limit stays on screen, with the reason", async ({ lab, page }) => {
  await lab.open("#gallery=subscribe-storm");
  const text = await lab.text();
  await lab.source.fill(text.replace('duration = "3mins"', 'duration = "3mins"\nmax_events = 20000'));
  await expect(page.getByRole("main").getByRole("status")).toContainText("limit of 20,000 events");
  await expect(page.getByRole("img", { name: "Plot of mailboxes" })).toBeVisible();
});

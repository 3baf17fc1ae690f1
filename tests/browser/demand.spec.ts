import { readFileSync } from "node:fs";
import { expect, inRepository, offerlab, test } from "./lab.js";

/** The fragment of a link to one of the reported incidents. */
function incident(name: string, ...flags: string[]): string {
  const link = offerlab(["link", inRepository(`tests/incidents/${name}.toml`), ...flags]);
  return new URL(link.trim()).hash;
}

test("a short service says why, agent by agent, and a remedy makes it whole", async ({ lab, page }) => {
  await lab.open(incident("losing-a-zone", "--what-if", "quota"));
  const findings = await lab.findings();
  await findings.getByRole("button", { name: "Show me" }).first().click();

  const why = page.getByRole("region", { name: "Why work waits" });
  await expect(why).toContainText("Why are 5 waiting?");
  await expect(why).toContainText("cache allows one instance on each host, and all 40 hosts that are up have one.");
  await expect(why.getByRole("listitem")).toHaveText([/Agents\s*60/, /Down\s*−20/, /UNIQUE\s*−40/, /Could take one\s*0/]);
  await expect(lab.button("Services")).toHaveAttribute("aria-pressed", "true");

  const inspector = page.getByRole("tabpanel").filter({ has: why });
  await inspector.getByRole("button", { name: "Try remedies" }).click();
  const remedies = page.getByRole("list", { name: "Remedies" });
  await expect(remedies).not.toContainText("running…");
  await expect(remedies.getByRole("listitem").filter({ hasText: "Add 3 agents" })).toContainText("6 more agents, with 96 CPUs");
  await remedies.getByRole("listitem").filter({ hasText: "Allow 2 of cache on a host" }).getByRole("button").click();
  await expect(page.getByText("Service in marathon: 45 of 45 running")).toBeVisible();

  await page.reload();
  await expect(page.getByText("Service in marathon: 45 of 45 running")).toBeVisible();
});

test("a cluster that is simply full does not read as healthy", async ({ lab }) => {
  await lab.open(incident("wait-percentiles"));
  const findings = await lab.findings();
  await expect(findings).toContainText("Work waits in this run");
  await expect(findings).toContainText("The cluster is full");
  await expect(findings).toContainText("It ends with 945 tasks still waiting.");
});

test("a comparison leads with the users' work, and the jobs can be saved as CSV", async ({ lab, page }) => {
  await lab.open(incident("utilisation-aliasing", "--set", "duration=10mins"));
  await lab.button("Compare").click();
  const rows = page.getByRole("region", { name: "Services and jobs" }).getByRole("row");
  await expect(rows).toHaveText([/Jobs finished/, /Baseline\s*10 of 10\s*2\d/, /longer\s*10 of 10\s*4\d/]);

  await lab.pick("Review", "Export a report or a plot");
  const [file] = await Promise.all([page.waitForEvent("download"), lab.button("Every job, Baseline as CSV").click()]);
  const expected = offerlab(["run", inRepository("tests/incidents/utilisation-aliasing.toml"), "--set", "duration=10mins", "--jobs"]);
  expect(readFileSync(await file.path(), "utf8")).toBe(expected);
});


test("a stuck deployment says what blocks it, and a remedy lets it finish", async ({ lab, page }) => {
  await lab.open(incident("rolling-upgrade-stuck"));
  const findings = await lab.findings();
  await expect(findings).toContainText("Stuck deployment");
  await findings.getByRole("button", { name: "Show me" }).first().click();

  const why = page.getByRole("region", { name: "Why work waits" });
  await expect(why).toContainText("proxy needs port 80 of its host");
  await expect(why.getByRole("listitem")).toHaveText([/Agents\s*5/, /Have port 80 in use\s*−5/, /Could take one\s*0/]);

  const inspector = page.getByRole("tabpanel").filter({ has: why });
  await inspector.getByRole("button", { name: "Try remedies" }).click();
  const remedies = page.getByRole("list", { name: "Remedies" });
  await expect(remedies).not.toContainText("running…");
  await remedies.getByRole("listitem").filter({ hasText: "of proxy to 0.8" }).getByRole("button").click();
  await expect(page.getByText(/It began at 01:00 and took/)).toBeVisible();
});

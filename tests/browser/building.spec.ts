import { readFileSync } from "node:fs";
import { expect, nativeDigest, test } from "./lab.js";

test("a cluster is built by forms alone", async ({ lab, page }) => {
  await lab.openText('title = "Mine"\nduration = "5mins"\n');
  await lab.tab("Build");

  await lab.button("Add agent group").click();
  await lab.field("agents.agent.count").fill("3");
  await page.getByLabel("resources 1 amount").fill("16");
  await page.getByLabel("resources 3 resource").fill("cpus");
  await page.getByLabel("resources 3 amount").fill("2");
  await page.getByLabel("resources 3 reserved for").fill("role");
  await page.getByLabel("attributes 1 name").fill("rack");
  await page.getByLabel("attributes 1 value").fill("a");
  await lab.button("Add role").click();
  await lab.field("roles.role.weight").fill("2");
  await lab.button("Add Spark").click();
  await lab.field("frameworks.spark.role").fill("role");
  await lab.field("frameworks.spark.version").fill("2.2");
  await lab.button("Add Marathon").click();
  await lab.button("Duplicate marathon").click();

  const meant = `
    duration = "5mins"
    agents.agent = { count = 3, resources = "cpus:16;mem:16384;cpus(role):2", attributes = "rack:a" }
    roles.role.weight = 2
    frameworks.marathon = { kind = "marathon", apps.web = { instances = 3, cpus = 1, mem = 512 } }
    frameworks.marathon-copy = { kind = "marathon", apps.web = { instances = 3, cpus = 1, mem = 512 } }
    [frameworks.spark]
    kind = "spark"
    role = "role"
    version = "2.2"
    conf = { "spark.cores.max" = 8, "spark.executor.cores" = 4 }
    work.job = { tasks = 40, duration = "20secs" }`;
  await lab.expectDigest(nativeDigest(["-"], meant));
  await expect(lab.cluster).toContainText("Rack a");
});

test("the text and the forms edit one scenario, and comments survive", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await lab.tab("Code");
  await lab.source.fill('# mine\n[agents.a]\ncount = 2 # a pair\nresources = "cpus:1"\n');
  await lab.tab("Build");
  await page.getByRole("group", { name: "agents.a" }).getByRole("button").first().click();
  await lab.field("agents.a.count").fill("5");
  expect(await lab.text()).toBe('# mine\n[agents.a]\ncount = 5 # a pair\nresources = "cpus:1"\n');
  await lab.button("Undo").click();
  await expect(lab.source).toHaveValue(/count = 2/);
  await lab.button("Redo").click();
  await expect(lab.source).toHaveValue(/count = 5/);
});

test("an error shows at its field and its line, and survives a reload with the last good run", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  const digest = await lab.digest();
  await lab.tab("Build");
  await page.getByRole("group", { name: "scenario" }).getByRole("button").first().click();
  await lab.field("duration").fill("soon");
  await expect(page.getByRole("group", { name: "scenario" })).toContainText("soon is not a duration");
  await page.reload();
  await lab.expectDigest(digest);
  expect(await lab.text()).toContain('duration = "soon"');
  await expect(page.getByRole("list", { name: "Errors and notes" })).toContainText("line 6");
});

test("a file opens and saves whole, and its text stays text", async ({ lab, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `# note\ntitle = "${markup}"\nagents."${markup}".resources = "cpus:1"\n[[story]]\ntitle = "${markup}"\ntext = "${markup}"\n`;
  await lab.open();
  await page.locator("input[type=file]").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(lab.cluster).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  const download = page.waitForEvent("download");
  await lab.pick("File", "Save");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(text);
});

test("typing keeps its place while a value is invalid, and after a rename", async ({ lab, page }) => {
  await lab.openText('title = "Mine"\nduration = "5mins"\n');
  await lab.tab("Build");
  await lab.button("Add role").click();
  await page.getByRole("group", { name: "roles.role" }).getByLabel("Name", { exact: true }).fill("prod");
  await page.keyboard.press("Tab");
  await page.keyboard.type("2");
  await page.getByLabel("guarantee 1 resource").click();
  for (const text of ["cpus", "10"]) {
    await page.keyboard.type(text, { delay: 20 });
    await page.keyboard.press("Tab");
  }
  expect(await lab.text()).toContain('[roles.prod]\nweight = 2\nguarantee = "cpus:10"');
});

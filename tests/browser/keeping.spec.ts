// Nothing that the user has made is lost.
import { expect, test } from "./lab.js";

const TWO_GROUPS = 'title = "Mine"\n[agents.a]\nresources = "cpus:4;mem:100"\n[agents.b]\nresources = "cpus:1"\n';

test("a double click removes one entry, and a notice says what went with it", async ({ lab, page }) => {
  await lab.openText(`${TWO_GROUPS}[events.loss]\nat = 5\ndo = "crash"\ntarget = "agents.a"\n`);
  await lab.tab("Build");
  await lab.button("Remove a").dblclick();
  await expect(page.getByRole("alert")).toContainText("the event loss");
  await expect(lab.button("Remove b")).toBeVisible();
  await lab.button("Undo that").click();
  await expect(lab.button("Remove loss")).toBeVisible();
});

test("a resource is retyped in its own row, and a setting is found by its plain name", async ({ lab, page }) => {
  await lab.openText(TWO_GROUPS);
  await lab.tab("Build");
  await page.getByRole("group", { name: "agents.a" }).getByRole("button").first().click();
  for (const cell of ["amount", "resource"]) await page.getByLabel(`resources 1 ${cell}`).fill("");
  await page.keyboard.type("disk");
  await page.keyboard.press("Tab");
  await page.keyboard.type("50");
  await page.getByLabel("Search the settings").fill("take offers back");
  await lab.field("master.offer_timeout").fill("30secs");
  const text = await lab.text();
  expect(text).toContain('resources = "disk:50;mem:100"');
  expect(text).toContain('offer_timeout = "30secs"');
});

test("a target and a constraint are picked from lists", async ({ lab, page }) => {
  await lab.openText(`${TWO_GROUPS}[frameworks.m]\nkind = "marathon"\n`);
  await lab.tab("Build");
  await lab.button("Add event").click();
  await lab.field("events.event.target").selectOption({ label: "Agent b" });
  await page.getByRole("group", { name: "frameworks.m" }).getByRole("button").first().click();
  await lab.button("Add app").click();
  await page.getByLabel("constraints 1 field").fill("hostname");
  await page.getByLabel("constraints 1 rule").selectOption({ label: "one on each (UNIQUE)" });
  const text = await lab.text();
  expect(text).toContain('target = "agents.b"');
  expect(text).toContain('constraints = [["hostname", "UNIQUE"]]');
});

test("Ctrl Z in a name or in the Import box undoes only the typing", async ({ lab, page }) => {
  await lab.openText(TWO_GROUPS);
  await lab.tab("Build");
  await lab.button("Add role").click();
  const name = page.getByLabel("Name", { exact: true });
  await name.press("End");
  await page.keyboard.type("s");
  await page.keyboard.press("Control+z");
  await expect(name).toHaveValue("role");
  await lab.pick("File", "Import");
  await page.getByLabel("Text to import").pressSequentially("x");
  await page.keyboard.press("Control+z");
  await expect(page.getByLabel("Text to import")).toHaveValue("");
  await page.keyboard.press("Escape");
  expect(await lab.text()).toContain("[roles.role]");
});

test("each piece of work is kept, and a removed one can be put back", async ({ lab, page }) => {
  await page.addInitScript(() => sessionStorage.getItem("seen") ?? (localStorage.setItem("offerlab.last-edit", "duration = 1"), sessionStorage.setItem("seen", "yes")));
  await lab.openText(TWO_GROUPS);
  await lab.button("+ Service").click();
  await page.reload();
  await lab.button("+ Team").click();
  await lab.openLesson(/Hoarding/);
  await lab.button("+ What if").click();

  await lab.pick("File", "Saved and recent");
  const recent = page.getByRole("list", { name: "Recently edited" }).getByRole("listitem");
  await expect(recent).toHaveText([/Hoarding/, /Mine/, /Your last edit/]);
  await lab.button("Remove Mine").click();
  await lab.button("Put it back").click();
  await lab.button("Mine").click();
  expect(await lab.text()).toContain("[roles.analytics]");
});

test("the link on show follows the playhead, and an unshared address explains itself", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=2");
  expect(await lab.shareLink()).toContain("&t=2&");
  await page.getByRole("slider", { name: "Time" }).fill("9");
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(/&t=9&/);
  await expect(page.getByText("Link copied")).toHaveCount(0);

  await page.goto("about:blank");
  await lab.open("#unshared");
  await expect(page.getByRole("alert")).toContainText("never shared");
});

test("a write to the address that is silently dropped is made again, and a reload meanwhile loses nothing", async ({ lab, page }) => {
  const dropWrites = () => page.evaluate(() => { history.replaceState = () => undefined; });
  await lab.open("#gallery=drf");
  const text = `${await lab.text()}# one\n`;
  await dropWrites();
  await lab.source.fill(text);
  await page.reload();
  expect(await lab.text()).toBe(text);

  await dropWrites();
  const stale = page.url();
  await lab.source.fill(`${text}# two\n`);
  await page.evaluate(() => Reflect.deleteProperty(history, "replaceState"));
  await expect(page).not.toHaveURL(stale);
});

test("typing writes the address at most twice a second", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  await lab.tab("Code");
  const times = await page.evaluateHandle(() => {
    const [times, write] = [[] as number[], history.replaceState.bind(history)];
    history.replaceState = (...entry) => { times.push(performance.now()); write(...entry); };
    return times;
  });
  await lab.source.pressSequentially("# a comment that is typed key by key", { delay: 30 });
  await expect.poll(async () => (await times.jsonValue()).length).toBeGreaterThan(1);
  const written = await times.jsonValue();
  expect(Math.min(...written.slice(1).map((time, index) => time - written[index]))).toBeGreaterThan(490);
});

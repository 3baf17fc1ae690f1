// Building on the stage, with a mouse, a keyboard and a finger.
import type { Locator } from "@playwright/test";
import { expect, type Lab, nativeDigest, test } from "./lab.js";

async function smallCluster(lab: Lab): Promise<void> {
  await lab.open("#gallery=drf");
  await lab.pick("File", "New cluster");
  await lab.page.getByLabel("Zones").fill("2");
  await lab.page.getByLabel("Agents in each zone").fill("3");
  await lab.page.keyboard.press("Enter");
  await expectAgents(lab, { a: 3, b: 3 });
}

async function expectAgents(lab: Lab, counts: Record<string, number>): Promise<void> {
  for (const [zone, count] of Object.entries(counts)) await expect(lab.zone(zone).locator("[data-agent]")).toHaveCount(count);
}

async function centreOf(element: Locator): Promise<{ x: number; y: number }> {
  const { x, y, width, height } = (await element.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(lab: Lab, from: Locator, to: Locator): Promise<void> {
  const [start, end] = [await centreOf(from), await centreOf(to)];
  await lab.page.mouse.move(start.x, start.y);
  await lab.page.mouse.down();
  await lab.page.mouse.move(end.x, end.y, { steps: 6 });
  await lab.page.mouse.up();
}

test("three zones, three services and a batch team lose a zone in ten clicks from a first visit", async ({ lab, page }) => {
  await lab.open();
  const clicks = [/^Build Draw/, "Create the cluster", "+ Service", "+ Service", "+ Service", "+ Team", /^Add work to team/, "Add a batch job to this team", "Do something to Zone a", "Fail this zone now"];
  expect(clicks).toHaveLength(10);
  for (const name of clicks) await page.getByRole("button", { name, exact: true }).click();

  await expectAgents(lab, { a: 20, b: 20, c: 20 });
  await expect(lab.caption).toHaveText("The scenario cuts the power to the 20 agents of zone a.");
  await expect(lab.zone("a")).toContainText("The master has not noticed yet.");
  await expect(page.getByRole("group", { name: "Framework batch" })).toContainText("Team analytics");
  const text = await lab.text();
  expect(text).toContain('do = "power-off"\ntarget = "agents"\nattributes = "zone:a"');
  await lab.expectDigest(nativeDigest(["-"], text));
});

test("agents are dragged between zones and a framework into a team, one undo each", async ({ lab, page }) => {
  await smallCluster(lab);
  await drag(lab, lab.cluster.locator("[data-agent=a-1]"), lab.zone("b"));
  await expectAgents(lab, { a: 2, b: 4 });
  await expect(page.getByRole("dialog")).toHaveCount(0);

  for (const button of ["+ Spark", "+ Team"]) await lab.button(button).click();
  const spark = page.getByRole("group", { name: "Framework spark" });
  await lab.cluster.locator("[data-team]").waitFor();
  await drag(lab, spark.locator(".heading"), lab.cluster.locator("[data-team]"));
  await expect(spark).toContainText("Team analytics");

  await lab.button("Undo").click();
  await expect(spark).not.toContainText("Team analytics");
  for (let steps = 0; steps < 3; steps++) await lab.button("Undo").click();
  await expectAgents(lab, { a: 3, b: 3 });
});

test("counts and sizes are changed in place, even while playing", async ({ lab, page }) => {
  await smallCluster(lab);
  await lab.button("+ Service").click();
  await lab.button("Play").click();
  await lab.button("One more agent in a").dblclick();
  await page.getByLabel("Agents in b").selectText();
  await page.keyboard.type("12", { delay: 150 });
  await page.keyboard.press("Enter");
  await expectAgents(lab, { a: 5, b: 12 });

  await page.getByRole("button", { name: /^Change the agents of a/ }).click();
  await page.getByLabel("GB of memory in each").fill("128");
  // A click elsewhere closes the menu, and keeps what was typed.
  await page.getByRole("heading", { level: 1 }).click();
  await expect(lab.zone("a")).toContainText("16 CPUs, 128 GB");

  await page.getByRole("button", { name: /^Change web/ }).click();
  await page.getByLabel("Name", { exact: true }).fill("shop");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "shop" }).getByLabel("Instances").fill("lots");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nothing was changed");
  await expect(page.getByLabel("Instances", { exact: true })).toHaveValue("6");
});

test("the keyboard moves an agent and fails another", async ({ lab, page }) => {
  await smallCluster(lab);
  const choose = async (agent: string, downs: number) => {
    await lab.cluster.locator(`[data-agent=${agent}]`).press("Enter");
    await expect(page.getByRole("dialog", { name: agent })).toBeFocused();
    for (let presses = 0; presses < downs; presses++) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  };
  await choose("a-1", 4);
  await expectAgents(lab, { a: 2, b: 4 });
  await choose("b-1", 1);
  await expect(lab.cluster.locator("[data-agent=b-1]")).toHaveAttribute("title", /is down/);
  await expect(lab.cluster.locator("[data-agent=b-1]")).toBeFocused();
});

test.describe("with a finger", () => {
  test.use({ hasTouch: true, viewport: { width: 1024, height: 768 } });

  test("an agent is dragged to another zone, and a zone is cut off", async ({ lab, page }) => {
    await smallCluster(lab);
    const [start, end] = [await centreOf(lab.cluster.locator("[data-agent=a-1]")), await centreOf(lab.zone("b"))];
    const device = await page.context().newCDPSession(page);
    await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [start] });
    for (const part of [0.25, 0.5, 0.75, 1]) {
      const point = { x: start.x + part * (end.x - start.x), y: start.y + part * (end.y - start.y) };
      await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] });
    }
    // A finger that lifts while it is still moving is a fling, and Chromium drops the tap after one.
    await page.waitForTimeout(300);
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expectAgents(lab, { a: 2, b: 4 });

    await lab.button("Do something to Zone b").tap();
    await lab.button("Cut it off now").tap();
    await expect(lab.zone("b")).toContainText("cut off");
  });
});

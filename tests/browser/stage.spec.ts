// Watching the stage.
import type { Page } from "@playwright/test";
import { expect, type Lab, test } from "./lab.js";

/** The horizontal positions of the first offer card to appear, in each frame until it goes. */
function trackAnOffer(page: Page): Promise<number[]> {
  return page.evaluate(() => new Promise<number[]>((resolve) => {
    const positions: number[] = [];
    const look = () => {
      const box = document.querySelector("[data-message=offer]")?.getBoundingClientRect();
      if (!box && positions.length > 0) return resolve(positions);
      if (box) positions.push(Math.round(box.x + box.width / 2));
      requestAnimationFrame(look);
    };
    look();
  }));
}

function cluster(zones: number, agents: number): string {
  const groups = Array.from({ length: zones }, (_, zone) => `agents.z${zone} = { count = ${agents}, resources = "cpus:4;mem:8GB", attributes = "zone:${zone}" }`);
  return ['title = "Mine"', "duration = 10", 'frameworks.f = { kind = "custom", work.job.tasks = 9 }', ...groups].join("\n");
}

async function expectZonesOnTheStage(lab: Lab, zones: number): Promise<void> {
  await expect(lab.cluster.locator("[data-zone]")).toHaveCount(zones);
  await expect.poll(() => lab.cluster.evaluate((stage) => {
    const room = stage.getBoundingClientRect();
    const boxes = [...stage.querySelectorAll("[data-zone], [data-agent], [data-cell]")].map((element) => element.getBoundingClientRect());
    return boxes.filter((box) => box.width < 2 || box.left < room.left || box.right > room.right || box.top < room.top || box.bottom > room.bottom).length;
  })).toBe(0);
}

test("an offer travels from the master to its framework, and comes back as a task", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=2.9");
  await expect(page.getByLabel("Speed")).toHaveValue("follow");
  await expect(lab.cluster.locator("[data-agent=machine] .running")).toHaveCount(4);
  const [positions] = await Promise.all([trackAnOffer(page), lab.button("Play").click()]);
  expect(positions).toEqual(positions.toSorted((left, right) => right - left));
  expect(new Set(positions).size).toBeGreaterThan(1);

  // One task has a block among the CPUs, and one in the memory.
  await expect(lab.cluster.locator("[data-agent=machine] .running")).toHaveCount(6);
});

test("a step rests an offer on its wire, with the reason for it underneath", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=2.9");
  await lab.button("Step forward").click();
  const card = lab.cluster.locator("[data-message=offer]");
  await expect(card).toHaveText(/OFFER of machine\s*5 CPUs, 13 GB/);
  await expect(lab.caption).toHaveText("The master offers resources on machine to a, because a has the lower share.");
  await expect(page.getByLabel("Inspector", { exact: true })).toHaveCount(0);
  await card.click();
  await expect(page.getByLabel("Inspector", { exact: true })).toContainText("Message on its way");
});

test("with reduced motion a card steps, and does not slide", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.open("#gallery=drf&t=2.9");
  const [positions] = await Promise.all([trackAnOffer(page), lab.button("Play").click()]);
  expect(new Set(positions).size).toBe(1);
});

test("at a fixed speed messages leave a trail", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=5");
  await page.getByLabel("Speed").selectOption("1");
  await lab.button("Play").click();
  await expect(lab.cluster.locator("[data-message=decline]").first()).toBeAttached();
});

test("a lost message dies, a backlog piles up and a filter counts down", async ({ lab }) => {
  await lab.open("#gallery=partition&t=66");
  await expect(async () => {
    await lab.button("Step forward").click();
    await expect(lab.cluster.locator("[data-message].lost")).toBeVisible({ timeout: 300 });
  }).toPass({ intervals: [0] });
  await expect(lab.caption).toContainText("is lost, because the network between them is cut");

  await lab.open("#gallery=subscribe-storm&t=11");
  await expect(lab.cluster.locator(".master [data-pile]")).toContainText(/[\d,]+ unread/);

  await lab.open("#gallery=one-offer&t=2.5");
  await expect(lab.cluster).toContainText(/1 filter: 4(\.\d)? s left/);
  await lab.page.keyboard.press("s");
  await expect(lab.cluster).toContainText(/1 filter: 3(\.\d)? s left/);
});

for (const [zones, agents] of [[1, 1], [3, 20], [5, 1000]]) {
  test(`${zones * agents} agents fit the stage at every width`, async ({ lab, page }) => {
    await lab.openText(cluster(zones, agents));
    for (const [width, height] of [[1440, 900], [1024, 768], [390, 844]]) {
      await page.setViewportSize({ width, height });
      await expectZonesOnTheStage(lab, zones);
      await expect(lab.cluster.locator("[data-agent]")).toHaveCount(agents > 100 ? 0 : zones * agents);
    }
  });
}

test("a presentation has no type under 24 pixels on the stage or in the story", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await lab.open("#gallery=executor-placement&mode=present");
  await expect(lab.cluster.locator("[data-message]")).toBeVisible();
  const smallest = await page.evaluate(() => {
    const shown = [...document.querySelectorAll(".stage *, .story *")].filter((element) => element.checkVisibility());
    const withText = shown.filter((element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim()));
    return Math.min(...withText.map((element) => parseFloat(getComputedStyle(element).fontSize)));
  });
  expect(smallest).toBeGreaterThanOrEqual(24);
});

test("panels are resized by pointer and by key, and folded away", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  const panel = page.getByRole("complementary", { name: "Scenario" });
  const edge = page.getByRole("separator", { name: "Resize the left panel" });
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move(420, 400);
  await page.mouse.up();
  await edge.press("ArrowLeft");
  await expect.poll(async () => (await panel.boundingBox())?.width).toBe(396);

  await lab.button("Fold this panel away").click();
  await lab.button("Fold the plots away").click();
  await expect.poll(async () => (await lab.cluster.boundingBox())?.height).toBeGreaterThan(700);
  await lab.button("Show the plots").click();
  await expect(page.getByRole("img", { name: "Plot of shares" })).toBeVisible();
});

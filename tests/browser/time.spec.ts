import { expect, test } from "./lab.js";

for (const unit of ["message", "event", "allocation", "second"]) {
  test(`stepping back by ${unit} returns to an identical state`, async ({ lab, page }) => {
    await lab.open("#gallery=offer-starvation&t=200&select=frameworks.jenkins-12");
    await expect(lab.clock).toContainText("03:20.000");
    await page.getByLabel("Step unit").selectOption(unit);
    const state = async () => (await lab.cluster.innerHTML()) + (await page.getByLabel("Inspector", { exact: true }).innerHTML());
    const step = async (name: string) => {
      const events = (await lab.cluster.getAttribute("data-events")) ?? "";
      await lab.button(name).click();
      await expect(lab.cluster).not.toHaveAttribute("data-events", events);
    };
    const states = [];
    for (let count = 0; count < 4; count++) {
      states.push(await state());
      await step("Step forward");
    }
    for (const earlier of states.reverse()) {
      await step("Step back");
      expect(await state()).toBe(earlier);
    }
  });
}

test("play, keys and the scrubber move the playhead, and the log follows", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=1");
  const time = page.getByRole("slider", { name: "Time" });
  await lab.button("Play").click();
  await expect.poll(async () => Number(await time.inputValue())).toBeGreaterThan(1.2);
  await lab.button("Pause").click();
  await time.fill("3.5");
  await page.keyboard.press("s");
  await expect(lab.clock).toContainText("00:04.500");
  await page.keyboard.press("a");
  await lab.tab("Log");
  await expect(page.getByLabel("Inspector", { exact: true }).getByRole("listitem").first()).toContainText("The master sends 1 offer to");
});

test("a plot reads out, seeks and zooms", async ({ lab, page }) => {
  await lab.open("#gallery=drf&t=1&plots=shares");
  const plot = page.getByRole("img", { name: "Plot of shares" });
  await plot.click({ position: { x: 600, y: 40 } });
  await expect(page.getByRole("tooltip")).toContainText("a: 66.7 %");
  await expect(lab.clock).toContainText(/00:1\d/);
  await plot.dragTo(plot, { sourcePosition: { x: 200, y: 40 }, targetPosition: { x: 300, y: 40 } });
  await expect(page.getByRole("img", { name: /^Time axis from 00:01.* to 00:0[34]/ })).toBeVisible();
});

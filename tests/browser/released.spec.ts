// What earlier releases wrote still opens whole. The files in tests/released are never regenerated.
import { readFileSync } from "node:fs";
import { expect, inRepository, test } from "./lab.js";

const released = (name: string): string => readFileSync(inRepository(`tests/released/${name}`), "utf8");
const links = JSON.parse(released("links.json")) as Record<string, { address: string; digest: string }>;

for (const [name, link] of Object.entries(links)) {
  test(`the released link "${name}" gives the same run`, async ({ lab }) => {
    await lab.open(new URL(link.address).hash);
    await lab.expectDigest(link.digest);
  });
}

test("a released saved scenario opens with its text unchanged", async ({ lab, page }) => {
  const entry = JSON.parse(released("saved-entry.json")) as { key: string; value: string };
  await page.addInitScript(({ key, value }) => localStorage.setItem(key, value), entry);
  await lab.open("#gallery=drf");
  await lab.pick("File", "Saved and recent");
  await lab.button("Équipe “web” & <batch>").click();
  await lab.expectDigest(links.baseline.digest);
  expect(await lab.text()).toBe(released("format-1.toml"));
});

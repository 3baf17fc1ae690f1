import { expect, nativeDigest, offerlab, test } from "./lab.js";

const names = offerlab(["gallery"]).trim().split("\n").map((line) => line.split(" ")[0]);

for (const name of names) {
  test(`${name} has the same digest on the page as natively`, async ({ lab }) => {
    await lab.open(`#gallery=${name}`);
    expect(await lab.digest()).toBe(nativeDigest([name]));
  });
}

test("the switcher runs a what-if", async ({ lab }) => {
  await lab.open("#gallery=drf");
  await lab.button("Greedy").click();
  await lab.expectDigest(nativeDigest(["drf", "--what-if", "greedy"]));
});

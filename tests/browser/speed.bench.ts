// The browser figures of docs/performance.md. They are printed, never asserted.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { JSHandle, Page } from "@playwright/test";
import { inRepository, type Lab, manyWhatIfs, offerlab, test } from "./lab.js";

const summary = (times: number[]): string => {
  const sorted = times.toSorted((left, right) => left - right);
  return `median ${sorted[sorted.length >> 1].toFixed(0)} ms, worst ${sorted[sorted.length - 1].toFixed(0)} ms`;
};

/** From typing into a field to the paint after an attribute has taken a new value. */
function timeInput(page: Page, field: string, value: string, attribute: string): Promise<number> {
  return page.evaluate(([field, value, attribute]) => new Promise<number>((resolve) => {
    const read = () => document.querySelector(`[${attribute}]`)?.getAttribute(attribute);
    const [before, input, start] = [read(), document.querySelector(field) as HTMLInputElement, performance.now()];
    const poll = () => (read() && read() !== before ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(poll));
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    poll();
  }), [field, value, attribute]);
}

async function seeks({ page }: Lab, count: number): Promise<string> {
  const [end, times] = [Number(await page.getByRole("slider").getAttribute("max")), [] as number[]];
  for (let index = 1; index <= count; index++) times.push(await timeInput(page, "[type=range]", String(((index * 0.618) % 1) * end), "data-events"));
  return summary(times);
}

/** The lengths of the main thread's tasks of over 50 ms, from now on. */
function longTasks(page: Page): Promise<JSHandle<number[]>> {
  return page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
    return durations;
  });
}

async function longestTask(lab: Lab, pace: string): Promise<string> {
  // Just after an edit, the browser is still compiling the fast module on every core.
  await lab.page.waitForTimeout(5000);
  await lab.page.getByLabel("Speed").selectOption(pace);
  const tasks = await longTasks(lab.page);
  for (const button of ["Go to the start", "Play", "Zoom in", "Zoom in", "Zoom out", "Zoom out", "Pause"]) {
    await lab.button(button).dispatchEvent("click");
    await lab.page.waitForTimeout(2000);
  }
  const durations = await tasks.jsonValue();
  return `${durations.length} tasks over 50 ms, longest ${Math.max(0, ...durations)} ms`;
}

/** Adds a service to a scenario that is so large that a worker makes the edit. */
async function timeGesture({ page }: Lab): Promise<string> {
  const notice = page.getByText("Your change is being made");
  const tasks = await longTasks(page);
  const start = performance.now();
  await page.getByRole("button", { name: /Service$/ }).click();
  await notice.waitFor();
  await notice.waitFor({ state: "hidden" });
  const elapsed = performance.now() - start;
  return `a gesture in ${elapsed.toFixed(0)} ms; longest task ${Math.max(0, ...(await tasks.jsonValue()))} ms`;
}

function peakRendererMegabytes(): number {
  const script = "for id in $(pgrep -f -- --type=renderer); do grep -h VmHWM /proc/$id/status; done 2>/dev/null; true";
  return Math.max(...(execFileSync("sh", ["-c", script], { encoding: "utf8" }).match(/\d+/g) ?? []).map(Number)) / 1024;
}

test("first visit", async ({ lab, page }) => {
  await page.goto(lab.site);
  const drawn = await page.waitForFunction(() => document.querySelector(".plot canvas") && performance.now());
  await lab.digest();
  console.log(`first plot after ${Number(await drawn.jsonValue()).toFixed(0)} ms`);
});

test("edits", async ({ lab, page }) => {
  for (const entry of ["drf", "filters", "roles", "quota", "hoarding", "fragmentation", "sharing", "partition", "executor-placement"]) {
    await lab.open(`#gallery=${entry}`);
    const [text, times] = [await lab.text(), [] as number[]];
    for (let index = 1; index <= 7; index++) times.push(await timeInput(page, "textarea", `costs.network_delay = "${250 + index}us"\n${text}`, "data-digest"));
    console.log(`${entry}: edit to plots ${summary(times)}`);
  }
});

test("edits of a script", async ({ lab, page }) => {
  for (const entry of ["write-a-scheduler", "pack-the-queue", "chase-the-data"]) {
    await lab.open(`#gallery=${entry}`);
    await lab.button("Open the script").click();
    const times: number[] = [];
    for (let index = 1; index <= 7; index++) {
      const script = readFileSync(inRepository("static/scripts/first-fit.rhai"), "utf8").replace(/}\s*$/, `decline(offers[0], ${index}.5); }`);
      times.push(await timeInput(page, "textarea", script, "data-digest"));
      await page.waitForTimeout(1000);
    }
    console.log(`${entry}: edit of the script to plots ${summary(times)}`);
  }
});

test("a review of three zones", async ({ lab, page }) => {
  const zones = readFileSync(inRepository("tests/incidents/losing-a-zone.toml"), "utf8");
  for (const [name, text] of [["with batch work", zones], ["without", zones.replace(/^work\.job.*$/m, "")]]) {
    await page.goto("about:blank");
    await lab.openText(text);
    await lab.digest();
    const start = performance.now();
    await lab.pick("Review", "Can we lose a zone, rack or host?");
    await page.getByRole("article").getByRole("status").waitFor();
    const verdict = performance.now() - start;
    await page.waitForFunction(() => document.querySelector("[data-done]"), null, { polling: 20 });
    const runs = await page.locator(".study-progress").innerText();
    console.log(`three zones ${name}: verdict in ${verdict.toFixed(0)} ms, cures in ${(performance.now() - start).toFixed(0)} ms (${runs})`);
  }
});

test("a sweep of 2,000 tiny runs", async ({ lab, page }) => {
  await lab.openText(offerlab(["gallery", "one-offer"]) + '[sweep.many]\nsetting = "costs.network_delay"\nvalues = "1ms, 2ms"\nseeds = 1000\n');
  const start = performance.now();
  await lab.pick("Review", "Sweep a setting");
  await page.waitForFunction(() => document.querySelector("[data-done]"), null, { polling: 20 });
  console.log(`${await page.locator(".study-progress").innerText()} in ${(performance.now() - start).toFixed(0)} ms`);
});

test("grading", () => {
  for (const assignment of ["pack-the-queue", "chase-the-data"]) {
    const scripts = ["static/scripts/first-fit", "static/scripts/best-fit", "static/scripts/delay-scheduling", `tests/submissions/${assignment}`];
    const submissions = Array.from({ length: 40 }, (_, index) => inRepository(`${scripts[index % scripts.length]}.rhai`));
    const start = performance.now();
    offerlab(["grade", assignment, ...submissions]);
    console.log(`${assignment}: 40 submissions graded in ${(performance.now() - start).toFixed(0)} ms`);
  }
});

test("a long job history", async ({ lab, page }) => {
  const rows = Array.from({ length: 100_000 }, (_, job) => `${new Date(1.7e12 + job * 6000).toISOString()},${30 + (job % 600)},${1 + (job % 4)},1,2048`);
  const history = ["submitted,duration,tasks,cpus,mem", ...rows].join("\n");
  await lab.open("#gallery=drf");
  await lab.pick("File", "Import");
  const start = performance.now();
  await page.locator("input[type=file]").setInputFiles({ name: "jobs.csv", mimeType: "text/csv", buffer: Buffer.from(history) });
  await page.getByRole("dialog").getByText("100,000 jobs").waitFor();
  console.log(`100,000 jobs read in ${(performance.now() - start).toFixed(0)} ms`);
});

/** A master's /state with 5,000 agents, 300 frameworks and 100,000 tasks. */
function largeState(): string {
  const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
  const slaves = range(5000).map((agent) => ({ id: `S${agent}`, hostname: `host${agent}.example.org`, active: true, resources: { cpus: 32, mem: 131072 }, attributes: { rack: `r${agent % 50}` } }));
  const task = (number: number): object => ({ id: `t${number}`, name: `job${number % 1500}`, state: "TASK_RUNNING", slave_id: `S${(number * 7) % 5000}`, resources: { cpus: 1, mem: 1024 } });
  const frameworks = range(300).map((framework) => ({ id: `F${framework}`, name: `team${framework}`, role: "*", active: true, tasks: range(100_000).filter((number) => number % 300 === framework).map(task) }));
  return JSON.stringify({ version: "1.11.0", slaves, frameworks });
}

test("a large real cluster", async ({ lab, page }) => {
  await lab.open("#gallery=drf");
  const before = await lab.digest();
  await page.locator("input[type=file]").setInputFiles({ name: "state.json", mimeType: "application/json", buffer: Buffer.from(largeState()) });
  await lab.button("Import it").waitFor();
  let start = performance.now();
  await lab.button("Import it").click();
  await page.locator(`[data-digest]:not([data-digest="${before}"])`).waitFor({ state: "attached" });
  console.log(`run in ${(performance.now() - start).toFixed(0)} ms; peak ${peakRendererMegabytes().toFixed(0)} MB`);
  await lab.tab("Code");
  await lab.source.focus();
  const tasks = await longTasks(page);
  const times: number[] = [];
  for (const key of "#######") {
    start = performance.now();
    await page.keyboard.type(key);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    times.push(performance.now() - start);
  }
  await page.waitForTimeout(5000);
  console.log(`  keystroke ${summary(times)}; longest task once typing pauses ${Math.max(0, ...(await tasks.jsonValue()))} ms`);
  console.log(`  ${await timeGesture(lab)}`);
});

test("a gesture under many what-ifs", async ({ lab, page }) => {
  await lab.openText(manyWhatIfs());
  await page.waitForTimeout(10_000);
  console.log(await timeGesture(lab));
});

// A framework is selected, so that each seek also explains it. Naming a time keeps the story from zooming, which is a second replay.
const SELECTED = { "offer-starvation": "jenkins-40", "executor-cap": "etl", "subscribe-storm": "job-1", "offer-backlog": "scheduler", datacentre: "batch-1" };

for (const [entry, framework] of Object.entries(SELECTED)) {
  test(entry, async ({ lab, page }) => {
    await page.goto(`${lab.site}#gallery=${entry}&t=0&select=frameworks.${framework}`);
    const ended = await page.waitForFunction(() => document.querySelector("[data-digest]") && performance.now(), null, { polling: 20 });
    console.log(`${entry}: run ended ${Number(await ended.jsonValue()).toFixed(0)} ms after the visit began; peak ${peakRendererMegabytes().toFixed(0)} MB`);
    console.log(`  seek ${await seeks(lab, 12)}; playback and zoom: ${await longestTask(lab, "10")}; following messages: ${await longestTask(lab, "follow")}; peak ${peakRendererMegabytes().toFixed(0)} MB`);
  });
}

for (const agents of [20, 100, 1667]) {
  test(`playback with three zones of ${agents} agents`, async ({ lab, page }) => {
    await lab.open("#gallery=drf");
    await lab.pick("File", "New cluster");
    await page.getByLabel("Agents in each zone").fill(String(agents));
    for (const button of ["Create the cluster", "+ Service", "+ Service", "+ Service", "+ Batch job"]) await lab.button(button).click();
    await page.getByRole("group", { name: "Framework batch" }).waitFor();
    await lab.digest();
    console.log(`${3 * agents} agents: at 10×, ${await longestTask(lab, "10")}; following messages, ${await longestTask(lab, "follow")}`);
  });
}

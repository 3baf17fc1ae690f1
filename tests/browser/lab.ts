// The release build, served from a sub-folder on loopback, and the moves that the tests share.
import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import sirv from "sirv";

const FOLDER = "/some/folder";
export const inRepository = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function offerlab(args: string[], input?: string): string {
  return execFileSync(inRepository("target/release/offerlab"), args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

export function nativeDigest(args: string[], input?: string): string {
  return (JSON.parse(offerlab(["run", "--json", ...args], input)) as { digest: string }).digest;
}

export class Lab {
  constructor(
    readonly page: Page,
    readonly site: string,
  ) {}

  async open(fragment = ""): Promise<void> {
    await this.page.goto(this.site + fragment);
    await this.digest();
  }

  /** Waits for the run to complete. */
  async digest(): Promise<string> {
    return (await this.page.locator("[data-digest]").getAttribute("data-digest")) ?? "";
  }

  async expectDigest(digest: string): Promise<void> {
    await expect(this.page.locator("[data-digest]")).toHaveAttribute("data-digest", digest);
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(path: string): Locator {
    return this.page.locator(`[id=${JSON.stringify(`field ${path}`)}]`);
  }

  /** Chooses an item from one of the top bar's menus. */
  async pick(menu: string, item: string): Promise<void> {
    await this.button(menu).click();
    await this.page.getByRole("dialog", { name: menu }).getByRole("button", { name: item, exact: true }).click();
  }

  async openLesson(title: RegExp): Promise<void> {
    await this.button("Course").click();
    await this.page.getByRole("dialog").getByRole("button", { name: title }).click();
  }

  /** Opens a scenario as a file. */
  async openText(text: string): Promise<void> {
    await this.open("#gallery=drf");
    await this.page.locator("input[type=file]").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
    await expect(this.page.getByRole("heading", { level: 1 })).not.toContainText("Dominant resource fairness");
  }

  /** Shows a tab of either panel, and unfolds the panel first if need be. */
  async tab(name: string): Promise<void> {
    await this.page.getByRole("slider", { name: "Time" }).waitFor();
    const unfold = this.button(["Story", "Build", "Code"].includes(name) ? "Story, Build, Code" : "Show the inspector");
    if (await unfold.isVisible()) await unfold.click();
    await this.page.getByRole("tab", { name }).click();
  }

  get cluster(): Locator {
    return this.page.getByRole("region", { name: "Cluster" });
  }

  async findings(): Promise<Locator> {
    await this.tab("Inspect");
    return this.page.getByRole("region", { name: "Findings" });
  }

  get clock(): Locator {
    return this.page.locator(".clock");
  }

  get caption(): Locator {
    return this.cluster.locator(".caption");
  }

  zone(name: string): Locator {
    return this.cluster.getByRole("group", { name: `Zone ${name}`, exact: true });
  }

  get source(): Locator {
    return this.page.getByLabel("Scenario text");
  }

  async text(): Promise<string> {
    await this.tab("Code");
    return this.source.inputValue();
  }

  async shareLink(): Promise<string> {
    await this.button("Share link").click();
    return this.page.getByLabel("Link", { exact: true }).inputValue();
  }
}

/** Serves a folder of files from a sub-folder on loopback. `folder` is asked anew for each request. */
export async function serve(folder: () => string): Promise<{ address: string; stop: () => void }> {
  const server = createServer((request, response) => {
    request.url = request.url?.startsWith(`${FOLDER}/`) ? request.url.slice(FOLDER.length) : "/outside-the-folder";
    sirv(folder(), { dev: true })(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = (): void => {
    server.close();
    server.closeAllConnections();
  };
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}/`, stop };
}

export const test = base.extend<{ lab: Lab }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await serve(() => inRepository("dist"));
      await use(server.address);
      server.stop();
    },
    { scope: "worker" },
  ],
  // Any console error, and any request that leaves the site, fails the test.
  lab: async ({ page, site }, use) => {
    const faults: string[] = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().includes(new URL(site).origin) || faults.push(request.url()));
    await use(new Lab(page, site));
    expect(faults).toEqual([]);
  },
});

export { expect };

/** A scenario that is so costly to check that a worker does it. */
export function manyWhatIfs(): string {
  const hostnames = Array.from({ length: 5000 }, (_, index) => `"h${index}"`).join(", ");
  const whatIfs = Array.from({ length: 150 }, (_, index) => `what_if.s${index}.agents.spare.count = ${index + 2}\n`).join("");
  const agents = `agents.w = { count = 5000, resources = "cpus:1;mem:1GB", hostnames = [${hostnames}] }\n`;
  const spare = `agents.spare = { count = 1, resources = "cpus:1;mem:1GB" }\n`;
  return `title = "Many what-ifs"\nduration = 2\n${whatIfs}${agents}${spare}`;
}

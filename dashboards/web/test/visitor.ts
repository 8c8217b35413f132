// One visitor of the dashboard. Whatever a test does, no script may fail, no dialog may pop up, the
// Content-Security-Policy must have nothing to refuse, and nothing may be loaded from elsewhere.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { promisify } from "node:util";
import type { Locator, Page } from "playwright-core";
import { launchChromium, serve } from "./processes";

export const hostile = process.env.HOSTILE ?? assert.fail("run browser_test.sh");
export const server = await serve();
const browser = await launchChromium();
const context = await browser.newContext({ baseURL: server.url, locale: "en-US" });
context.setDefaultTimeout(60_000);
export const page: Page = await context.newPage();

let faults: string[] = [];
page.on("pageerror", (error) => faults.push(String(error.stack)));
page.on("dialog", (dialog) => {
  faults.push(`a dialog: ${dialog.message()}`);
  dialog.dismiss();
});
page.on("console", (message) => {
  if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
    faults.push(message.text());
});
page.on("request", (request) => {
  if (!/^(http:\/\/127\.0\.0\.1:|file:|data:)/.test(request.url()))
    faults.push(`loaded ${request.url()}`);
});

after(async () => {
  await browser.close();
  await server.stop();
});

export function scenario(name: string, steps: () => Promise<void>) {
  test(name, async () => {
    faults = [];
    await page.setViewportSize({ width: 1200, height: 900 });
    await page.emulateMedia({ colorScheme: "light" });
    try {
      await steps();
    } catch (error) {
      console.log(`${page.url()}\n${faults.join("\n")}\n${await page.locator("body").innerText()}`);
      throw error;
    }
    assert.deepEqual(faults, []);
  });
}

export const run = async (program: string, ...words: string[]) =>
  (await promisify(execFile)(program, words)).stdout.trim();
export const nightjar = async (...words: string[]) =>
  JSON.parse(await run("nightjar", ...words, "--json"));
export const commitOf = (subject: string) =>
  run("git", "-C", "repo", "log", "--format=%H", "--fixed-strings", `--grep=${subject}`);

export const card = (name: string) => page.getByRole("region", { name, exact: true });
export const link = (name: string) => page.getByRole("link", { name, exact: true }).first();
export const button = (name: string) => page.getByRole("button", { name, exact: true }).first();
export const query = () => new URL(page.url()).searchParams;

/** Waits until the place shows each of the texts. */
export async function sees(place: Locator | string, ...texts: (string | RegExp)[]) {
  const locator = typeof place === "string" ? page.locator(place) : place;
  for (const hasText of texts) await locator.filter({ hasText }).first().waitFor();
}

export async function settled() {
  await page.locator("main > *").first().waitFor();
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
}

export async function open(address: string) {
  await page.goto(address);
  await settled();
}

export async function api<T>(route: string): Promise<T> {
  const reply = await context.request.get(`api/v1/${route}`);
  assert.equal(reply.status(), 200, route);
  return reply.json();
}

export async function sourceId(name: string): Promise<string> {
  const { sources } = await api<{ sources: { id: string; name: string }[] }>("sources");
  return sources.find((source) => source.name === name)?.id ?? assert.fail(`no source ${name}`);
}

/** The address of the regression whose worst change is in this test. */
export async function regressionOf(name: string): Promise<{ id: string; address: string }> {
  const { regressions } = await api<{
    regressions: { id: number; worst: { test: string } | null }[];
  }>("regressions?state=all");
  const id =
    regressions.find(({ worst }) => worst?.test === name)?.id ??
    assert.fail(`no regression of ${name}`);
  return { id: String(id), address: `regression?id=${id}` };
}

/** Types into a box that offers options, and takes the first. */
export async function choose(box: string, text: string) {
  await page.getByRole("combobox", { name: box }).fill(text);
  await page.keyboard.press("Enter");
  await page.locator("[role=listbox]").waitFor({ state: "detached" });
}

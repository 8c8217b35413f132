// What must hold on every page.
import assert from "node:assert/strict";
import { serve } from "./processes";
import {
  button,
  hostile,
  link,
  open,
  page,
  regressionOf,
  scenario,
  sees,
  settled,
  sourceId,
} from "./visitor";

/** Each of these shows the hostile text: as a subject, a machine, a key or a test. */
async function hostilePages(): Promise<string[]> {
  const source = await sourceId(hostile);
  const name = encodeURIComponent(hostile);
  return [
    "./",
    "regressions",
    (await regressionOf("suite/two")).address,
    (await regressionOf(hostile)).address,
    `graph?source=${source}&test=${name}&metric=code_size`,
    `compare?after=${source}@&metric=code_size&test=${name}`,
    `heatmap?source=${source}&metric=code_size`,
    `run?id=${source}@`,
    `source?id=${source}`,
    `search?q=${name}`,
  ];
}

scenario("hostile names stay text, every page fits a phone, and each has its data", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const address of [...(await hostilePages()), "queue", "bisection?id=1"]) {
    await open(address);
    if (!/^(queue|bisection)/.test(address)) await sees("main :is(a, td, h1)", hostile);
    assert.equal(await page.locator("img, main script, [role=alert]").count(), 0, address);
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      true,
      `${address} is too wide`,
    );
    for (const [format, type] of [
      ["CSV", /^text\/csv/],
      ["JSON", /^application\/json/],
    ] as const) {
      const reply = await page.request.get((await link(format).getAttribute("href")) ?? "");
      assert.equal(reply.status(), 200, `${format} of ${address}`);
      assert.match(reply.headers()["content-type"] ?? "", type);
    }
  }
});

scenario("the policy lets no inline script run", async () => {
  const policy = (await page.goto("./"))?.headers()["content-security-policy"] ?? "";
  assert.match(policy, /default-src 'none'.*script-src 'self';.*style-src 'self';/);
  assert.doesNotMatch(policy, /unsafe/);
});

scenario("the theme follows the system until one is chosen", async () => {
  const isDark = (dark: boolean) =>
    page.waitForFunction(
      (wanted) =>
        Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 50 === wanted,
      dark,
    );
  await open("./");
  await isDark(false);
  await page.emulateMedia({ colorScheme: "dark" });
  await isDark(true);
  await button("Switch to the light theme").click();
  await page.reload();
  await settled();
  await isDark(false);
  await page.keyboard.press("t");
  await isDark(true);
});

scenario("shortcuts lead to every section", async () => {
  await open("./");
  for (const [key, heading] of [
    ["r", "Regressions"],
    ["g", "Graphs"],
    ["c", "Compare"],
    ["h", "Heat map"],
    ["q", "Work queue"],
    ["o", "open regressions"],
  ] as const) {
    await page.keyboard.type(`g${key}`);
    await sees("h1", heading);
  }
  await page.keyboard.press("?");
  await sees("dialog", "Graph: zoom");
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
});

scenario("empty, missing and unreachable all say what to do next", async () => {
  await open("regression?id=999");
  await sees("[role=alert]", "999", "overview");
  const empty = await serve([], { NIGHTJAR_DB: process.env.EMPTY_DB });
  try {
    await open(empty.url);
    for (const section of ["Overview", "Graphs", "Compare", "Heat map"]) {
      await link(section).click();
      await sees("h1", section);
      await sees(".empty", "nightjar nightly");
    }
  } finally {
    await empty.stop();
  }
  await link("Queue").click();
  await sees("[role=alert]", "The server does not answer", "nightjar serve", "Try again");
});

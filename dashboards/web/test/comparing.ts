// Comparisons, the heat map, runs and the search.
import assert from "node:assert/strict";
import {
  button,
  card,
  choose,
  commitOf,
  link,
  open,
  page,
  query,
  scenario,
  sees,
  settled,
  sourceId,
} from "./visitor";

const tests = () => page.locator(".compared .disclose").allInnerTexts();

scenario(
  "two revisions: failures first, noise folded away, and down to functions and files",
  async () => {
    await open(`compare?after=${await sourceId("job")}@`);
    await sees(card("Failures"), "Still fails");
    await choose("Revision before", "Start");
    await sees(page.locator("main .card").first(), "suite/two", "New failure");
    assert.deepEqual(await tests(), ["suite/spin", "suite/one"]);
    await sees("main", "commits between them", "Take more rounds");

    await link("Change").click();
    await sees(".compared tbody tr:first-child", "suite/one");
    await page.getByLabel("Filter tests").fill("spin");
    await sees(".compared tbody tr:first-child", "suite/spin");
    await button("suite/spin").click();
    await sees(".inside tbody tr:first-child", /^spin/);
    await page.reload();
    await sees(".inside tbody tr:first-child", /^spin/);
    assert.deepEqual(await tests(), ["suite/spin"]);

    await page.getByRole("navigation", { name: "Metrics" }).getByText("size.text").click();
    await sees(".inside tbody tr", "spin.c");
    await page.getByLabel("Filter tests").fill("");
    await button("1 test without a significant change").click();
    await sees(".compared tbody tr", "suite/one");
    await page.getByRole("navigation", { name: "Metrics" }).getByText("compile.time").click();
    await card("compile.time").waitFor();
    await sees(".inside", "spin.c", "compile.time");
  },
);

scenario("two compilers on one target", async () => {
  await open(`compare?after=${await sourceId("job")}@`);
  await page.getByLabel("Before", { exact: true }).selectOption({ label: "other" });
  await sees(card("Failures"), "New failure");
  assert.equal(await page.getByLabel("Revision before").inputValue(), "1.0");
  await sees(".compared tbody tr", "suite/spin");
  await button("Swap before and after").click();
  await sees(card("Failures"), "Mended");
});

scenario("the heat map marks changes by sign, and its cells lead to comparisons", async () => {
  await open(`heatmap?source=${await sourceId("job")}`);
  const signs = async (name: string) =>
    (
      await page.locator(".heat tr").filter({ hasText: name }).locator(".cell").allTextContents()
    ).join();
  assert.equal(await signs("suite/two"), ",×,×");
  assert.equal(await signs("suite/spin"), ",▲,");
  assert.equal(await signs("suite/one"), ",,▲");
  await page.locator(".cell[tabindex='0']").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowLeft");
  await sees(".readout", /suite\/spin at \w+: .*worse/);
  await page.keyboard.press("Enter");
  await sees(".inside tbody tr", /^spin/);
});

scenario("the search finds tests, hashes and subjects, and a run shows its machine", async () => {
  await open("./");
  await page.keyboard.press("/");
  await page.keyboard.type("steady");
  await page.keyboard.press("Enter");
  await sees(card("Tests"), "steady", "board");
  const box = page.getByRole("searchbox");
  await box.fill("waste time");
  await sees(card("Regressions"), "Waste time in loops");
  await box.fill("no such thing");
  await sees(".empty", "Nothing matches");
  await box.fill((await commitOf("Start")).slice(0, 8));
  await card("Runs").getByRole("link", { name: "Start" }).click();
  await sees(card("Run"), "3 tests passed", "Test Author");
  assert.ok((await card("Machine and settings").locator("dd").count()) > 0);
  const first = query().get("id");
  await link("Later").click();
  await settled();
  assert.notEqual(query().get("id"), first);
  await open(`run?id=${await sourceId("job")}@`);
  await sees(card("Results").locator("tbody tr").first(), "suite/two", "wrong-output", "sum 43");
});

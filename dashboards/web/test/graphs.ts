import assert from "node:assert/strict";
import {
  button,
  choose,
  link,
  open,
  page,
  query,
  scenario,
  sees,
  settled,
  sourceId,
} from "./visitor";

const openStep = async () =>
  open(`graph?source=${await sourceId("board")}&test=step&metric=execution_time`);

/** A place in the first plot, by the share of its width. */
async function across(share: number): Promise<[number, number]> {
  const box =
    (await page.locator(".plot .overlay").first().boundingBox()) ?? assert.fail("no plot");
  return [box.x + share * box.width, box.y + box.height / 2];
}

const runsShown = (count: number | string) =>
  sees(page.locator(".series tbody td:nth-child(6)"), new RegExp(`^${count}$`));

scenario("dragging zooms, and the URL and the history restore the view", async () => {
  await openStep();
  await runsShown(60);
  await sees(".change-mark", /▲ \+(19|20)\.\d%/);
  await sees(".key", "noise");
  await page.mouse.move(...(await across(0.1)));
  await page.mouse.down();
  await page.mouse.move(...(await across(0.5)), { steps: 3 });
  await page.mouse.up();
  await page.waitForURL(/from=/);
  const [from, to] = [Number(query().get("from")), Number(query().get("to"))];
  assert.ok(from >= 4 && from <= 6 && to >= 29 && to <= 31, `zoomed to ${from} and ${to}`);
  await runsShown(to - from + 1);
  assert.equal(await page.locator(".change-mark, .dot.picked").count(), 0);

  await link("Relative").click();
  await link("Log").click();
  await page.reload();
  await runsShown(to - from + 1);
  await sees(".switch [aria-current]", "Relative", "Log");
  await button("All history").click();
  await runsShown(60);
  await page.goBack();
  await runsShown(to - from + 1);
});

scenario("clicking two points compares them, the earlier one first", async () => {
  await openStep();
  await page.mouse.click(...(await across(0.99)));
  await sees(".notice", "Pick a second point", "1060");
  await page.mouse.click(...(await across(0.01)));
  await sees(".compared tbody tr", /step.*\+(19|20|21)\.\d%/);
  assert.equal(await page.getByLabel("Revision before").inputValue(), "1001");
  assert.equal(await page.getByLabel("Revision after").inputValue(), "1060");
});

scenario("a point shows its commit, and a change point leads to its regression", async () => {
  await open(`graph?source=${await sourceId("job")}&test=suite/spin&metric=run.instructions`);
  await page.mouse.move(...(await across(0.01)));
  await sees(".tooltip", "suite/spin", "Start");
  await page.locator(".change-mark a").click();
  await sees("h1", "Waste time in loops");
});

scenario("series are added and removed, and each metric has its own axis", async () => {
  await open("graph");
  await sees(".empty", "No series yet");
  await page.getByLabel("Job or machine").selectOption({ label: "board" });
  for (const [metric, name] of [
    ["execution_time", "steady"],
    ["execution_time", "geomean"],
    ["compile_time", "step"],
  ] as const) {
    await page.getByLabel("Metric").selectOption(metric);
    await choose("Add a series", name);
    await sees(".series tbody tr", `${name} `.trim());
  }
  assert.deepEqual(query().getAll("test"), ["steady", "", "step"]);
  await settled();
  assert.equal(await page.locator("canvas").count(), 2);
  await link("Relative").click();
  await sees("h3", "Change since the first run");
  assert.equal(await page.locator("canvas").count(), 1);
  await button("Remove Geomean · execution_time").click();
  assert.deepEqual(query().getAll("test"), ["steady", "step"]);
});

scenario("a graph works by keyboard alone", async () => {
  await openStep();
  await page.getByRole("application").focus();
  await page.keyboard.press("End");
  await sees(".tooltip", "1060");
  await page.keyboard.press("+");
  await runsShown(31);
  await page.keyboard.press("Enter");
  await sees(".notice", "1060");
  await page.keyboard.press("ArrowLeft");
  await sees(".tooltip", "1059");
  await page.keyboard.press("Enter");
  await sees("main", "No test changed significantly");
});

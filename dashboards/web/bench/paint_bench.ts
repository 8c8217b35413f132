// How soon each page shows its data, and how much script that takes. It serves the database that
// NIGHTJAR_HOME or NIGHTJAR_DB names, and ends with 1 if a figure misses its target.
//
// Every load has a new profile, so nothing is cached. A paint is useful once the page's main
// content is on the screen and nothing on it is still loading.
import type { Browser } from "playwright-core";
import type { Overview } from "../src/api/regression_types";
import { launchChromium, serve } from "../test/processes";

const loads = Number(process.argv[2] ?? 5);
const mostMilliseconds = 500;
const mostScriptBytes = 150_000;

/** Runs in the page. A task that is queued in a frame's callback runs after that frame's paint. */
function watchFor(selector: string) {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(selector) || document.querySelector("[aria-busy=true]")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => console.log(`painted ${performance.now()}`)));
  });
  observer.observe(document, { childList: true, subtree: true, attributes: true });
}

async function load(browser: Browser, url: string, selector: string) {
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.addInitScript(watchFor, selector);
  const painted = page.waitForEvent("console", (message) => message.text().startsWith("painted"));
  await page.goto(url, { waitUntil: "commit" });
  const milliseconds = Number((await painted).text().split(" ")[1]);
  const { metrics } = await session.send("Performance.getMetrics");
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .map((entry) => [entry.name, (entry as PerformanceResourceTiming).encodedBodySize] as const),
  );
  await page.close();
  const bytes = (pattern: RegExp) =>
    sizes.reduce((sum, [name, size]) => sum + (pattern.test(name) ? size : 0), 0);
  const busy = 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  return { milliseconds, busy, script: bytes(/\.js$/), all: bytes(/./) };
}

/** The pages of the source with the most tests, each with what shows that it is there. */
async function pagesOf(base: string): Promise<[string, string, string][]> {
  const get = async <T>(route: string) =>
    (await (await fetch(`${base}api/v1/${route}`)).json()) as T;
  const { sources, regressions } = await get<Overview>("overview");
  const id = sources.sort((a, b) => (b.last?.tests ?? 0) - (a.last?.tests ?? 0))[0]?.id;
  if (!id) throw new Error("the database is empty; see docs/dashboard.md");
  const { tests } = await get<{ tests: string[] }>(`sources/${id}/tests?limit=5`);
  const series = tests.map((test) => `&test=${encodeURIComponent(test)}`).join("");
  return [
    ["Overview", "", ".sources"],
    ...regressions
      .slice(0, 1)
      .map((worst): [string, string, string] => [
        "Regression",
        `regression?id=${worst.id}`,
        ".plot .overlay",
      ]),
    [`Graph of ${tests.length} series`, `graph?source=${id}${series}`, ".plot .overlay"],
    ["Compare", `compare?after=${id}@`, ".geomeans"],
    ["Heat map", `heatmap?source=${id}`, ".heat"],
    ["Run", `run?id=${id}@`, ".results"],
    ["Queue", "queue", "[aria-label=Requests]"],
    ["Search", `search?q=${encodeURIComponent(tests[0] ?? "")}`, ".record"],
  ];
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const print = (name: string, ...cells: string[]) =>
  console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(16)).join(""));

const server = await serve();
const browser = await launchChromium();
try {
  print(`median of ${loads}`, "paint, ms", "page's CPU, ms", "script, kB", "everything, kB");
  for (const [name, address, selector] of await pagesOf(server.url)) {
    const samples: Awaited<ReturnType<typeof load>>[] = [];
    for (let i = 0; i < loads; i++)
      samples.push(await load(browser, server.url + address, selector));
    const of = (key: keyof (typeof samples)[0]) => median(samples.map((sample) => sample[key]));
    const missed = !(of("milliseconds") < mostMilliseconds && of("script") < mostScriptBytes);
    if (missed) process.exitCode = 1;
    print(
      name,
      of("milliseconds").toFixed(0),
      of("busy").toFixed(0),
      (of("script") / 1000).toFixed(1),
      (of("all") / 1000).toFixed(1),
      missed ? "MISSED" : "",
    );
  }
  print("target", `under ${mostMilliseconds}`, "", `under ${mostScriptBytes / 1000}`);
} finally {
  await browser.close();
  await server.stop();
}

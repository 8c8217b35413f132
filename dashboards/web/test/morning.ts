// From the overview to a regression and its revert, on the server and in a report.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { card, commitOf, hostile, link, open, page, run, scenario, sees } from "./visitor";

scenario("the overview names each regression, worst first, and each source", async () => {
  await open("./");
  await sees("h1", "5 open regressions");
  await sees(".verdict", "5 are new today", "1 makes tests fail", "2 tested reverts are waiting");
  const rows = card("Open regressions").getByRole("listitem");
  await sees(rows.first(), "failure", hostile, "suite/two", "wrong-output", "Tested revert ready");
  await sees(rows.filter({ hasText: "suite/one" }), /\+1\d\.\d%|\+20\.0%/, "Not bisected yet");
  const source = (name: string) =>
    page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
  await sees(source("job"), "3 regressions", "1 failing");
  await sees(source("other"), "Green");
  await sees(source(hostile), "Overdue");
  assert.equal(await source("job").locator(".sparkline polyline").count(), 3);
});

scenario("a regression leads to its culprit, its code and a revert that applies", async () => {
  const culprit = await commitOf("Waste time in loops");
  await open("./");
  await link("Waste time in loops").click();
  await sees(card("Summary"), "suite/spin", "Test Author", "spin.c", "nightjar ");
  assert.equal(
    await card("Summary").getByRole("link").first().getAttribute("href"),
    `https://github.com/example/mine/commit/${culprit}`,
  );
  await card("History").locator("canvas").waitFor();
  await sees(
    card("Bisection").locator("summary").filter({ hasText: "culprit" }),
    culprit.slice(0, 10),
    "bad",
  );
  await card("Bisection").locator("summary").filter({ hasText: "does not build" }).first().click();
  await sees(card("Bisection").locator("pre"), "error: src/broken<b> stops the build");
  await sees(".diff .added", /^\+/);
  await sees(card("Revert"), "Verified and recommended", /Cures.*suite\/spin/, /Breaks\s*No test/);

  const command = await card("Revert").locator(".command code").first().innerText();
  await run("git", "clone", "-q", "repo", "copy");
  await run(
    "sh",
    "-c",
    `cd copy && git config user.name T && git config user.email t@example.org && export no_proxy='*' && ${command}`,
  );
  assert.equal(
    await run("git", "-C", "copy", "show", "--format=", "--name-status"),
    "D\tsrc/flags.d/spin",
  );

  await page.goBack();
  await sees("h1", "5 open regressions");
});

scenario("a report is one file that needs no server", async () => {
  await run("sh", "-c", "nightjar report --html report.html; test $? -le 1");
  const requests: string[] = [];
  const record = (request: { url(): string }) => requests.push(request.url());
  page.on("request", record);
  await open(pathToFileURL("report.html").href);
  await sees("h1", "5 open regressions");
  await link("Waste time in loops").click();
  const article = page.locator("article").filter({ has: page.locator(":target") });
  await sees(article, "Verified and recommended", "Disassembly of");
  await article.locator("canvas").waitFor();
  await sees(".headline", hostile);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    article.getByText("Download the patch").click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /^-+DSLOW_SPIN$/m);
  page.off("request", record);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith("data:")),
    [pathToFileURL("report.html").href],
  );
  assert.equal(await page.locator("#summary, a[href^=api], a[href^=graph]").count(), 0);

  await open(pathToFileURL("green.html").href);
  await sees("h1", "All green");
});

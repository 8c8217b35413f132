// Triage and the work queue, and both behind a proxy that asks for a token.
import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "./processes";
import {
  button,
  card,
  choose,
  hostile,
  link,
  nightjar,
  open,
  page,
  regressionOf,
  run,
  scenario,
  sees,
  sourceId,
} from "./visitor";

const dialog = page.getByRole("dialog");
const submit = () => dialog.locator("[type=submit]").click();

async function write(label: string, fields: Record<string, string> = {}) {
  await button(label).click();
  for (const [name, text] of Object.entries(fields)) await dialog.getByLabel(name).fill(text);
  await submit();
  await dialog.waitFor({ state: "detached" });
}

const stored = async (id: string) => {
  const { regressions } = await nightjar("regressions", "--all");
  return regressions.find((one: { id: number }) => String(one.id) === id);
};

scenario("triage is stored, and shown as text", async () => {
  const { id, address } = await regressionOf("step");
  await open(address);
  await write("Acknowledge", { Note: hostile, "Your name": "Tester" });
  await sees(card("Triage"), "Tester acknowledged it", hostile);
  await write("Link a bug", { "of the bug": "javascript:alert(1)" });
  await write("Link a bug", { "of the bug": "https://bugs.example.org/7" });
  await card("Triage").getByRole("link", { name: "https://bugs.example.org/7" }).waitFor();
  assert.equal(await page.locator("a[href^=javascript]").count(), 0);

  await button("Merge").click();
  await dialog.getByLabel("Number").fill("999");
  await submit();
  await sees(dialog.getByRole("alert"), "999");
  await button("Close").click();

  await write("Accept");
  await sees(".page-head", "Accepted");
  assert.equal((await stored(id)).state, "accepted");
  await link("Overview").click();
  await sees("h1", "4 open regressions");
  await page.goBack();
  await write("Reopen");
  assert.equal((await stored(id)).state, "open");
});

scenario("a retired machine is no longer overdue", async () => {
  await open("./");
  await sees(".verdict", "1 job or machine is overdue");
  await page.getByRole("link", { name: /^Overdue since/ }).click();
  await write("Retire");
  await sees("main", "Retired");
  await link("Overview").click();
  await sees(card("Jobs and machines"), "1 retired");
  assert.doesNotMatch(await page.locator(".verdict").innerText(), /overdue/);
  await page.goBack();
  await write("Watch again");
  await sees("main", "Overdue since");
});

scenario("a requested bisection is drawn while it runs", async () => {
  await open((await regressionOf("suite/one")).address);
  await write("Request a bisection");
  await sees(".notice", "is waiting", "nightjar work");
  writeFileSync("gate", "");
  const worker = run("nightjar", "work");
  try {
    await sees(card("Bisection"), "Running", "testing now");
  } finally {
    rmSync("gate");
    await worker;
  }
  await sees("h1", "Take more rounds");
  await sees(card("Bisection"), "Finished", "culprit");
  await link("Queue").click();
  await sees(card("Requests"), "Done");
});

scenario("the queue takes a series between two revisions, and gives it back", async () => {
  await open("queue");
  await page.getByLabel("Job", { exact: true }).selectOption(await sourceId("job"));
  await choose("Test", "one");
  await page.getByLabel("Metric").selectOption("size.text");
  await choose("Good revision", "Start");
  await choose("Bad revision", "Tidy");
  await write("Request");
  await sees(card("Requests").locator("tr").first(), "Waiting", "suite/one", "size.text");
  await write("Withdraw");
  await sees(card("Requests"), "Cancelled");
});

scenario("behind a proxy with a prefix, a write asks for a token once", async () => {
  const strays: string[] = [];
  let upstream = "";
  const proxy = createServer((incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith("/perf/")) {
      strays.push(url);
      outgoing.writeHead(404).end();
      return;
    }
    const forwarded = request(upstream + url.slice("/perf/".length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const outside = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/perf/`;
  const guarded = await serve(["--url", outside]);
  upstream = guarded.url;
  try {
    const { token } = await nightjar("token", "add", "browser");
    const { id } = await regressionOf("suite/spin");
    await open(outside);
    await link("Waste time in loops").click();
    await sees(card("Revert"), `${outside}api/v1/regressions/${id}/patch`);
    await button("Ignore").click();
    await dialog.getByLabel("Note").fill("typed before the token");
    await submit();
    await sees(dialog, "nightjar token add");
    await dialog.getByLabel("Token").fill("wrong");
    await submit();
    await sees(dialog, "unknown or has been revoked");
    assert.equal((await stored(id)).state, "open");
    await dialog.getByLabel("Token").fill(token);
    await submit();
    await sees(card("Triage"), "ignored it", "typed before the token");
    await page.reload();
    await write("Reopen");
    assert.equal((await stored(id)).state, "open");
    assert.deepEqual(strays, []);
  } finally {
    await page.goto("about:blank");
    proxy.close();
    proxy.closeAllConnections();
    await guarded.stop();
  }
});

// The server and the browser, for the tests and the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export interface Server {
  /** With a slash at its end. */
  url: string;
  stop: () => Promise<void>;
}

/** Starts the `nightjar` on the PATH, on loopback. */
export async function serve(
  options: string[] = [],
  environment: NodeJS.ProcessEnv = {},
): Promise<Server> {
  const child = spawn("nightjar", ["serve", "--quiet", "--listen", "127.0.0.1:0", ...options], {
    env: { ...process.env, ...environment },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const stop = async () => {
    child.kill();
    await ended;
  };
  process.once("exit", () => child.kill());
  for await (const line of createInterface(child.stdout)) {
    const origin = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
    if (origin) return { url: `${origin}/`, stop };
  }
  throw new Error("nightjar serve ended without giving its URL");
}

/** $CHROMIUM, or else the one on the PATH. */
export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath =
    process.env.CHROMIUM ??
    folders
      .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
      .find(existsSync);
  if (!executablePath)
    throw new Error("there is no chromium on the PATH; run ci/setup --test, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

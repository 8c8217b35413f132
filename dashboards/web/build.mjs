// Bundles the dashboard. Run it in a folder that has node_modules; it writes there:
//
//   assets.cpp   the definitions for assets.h
//   programs/    the tests and the benchmark, as JavaScript that Node 18 can run
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const here = dirname(fileURLToPath(import.meta.url));
const modules = resolve("node_modules");
const esbuild = createRequire(`${modules}/`)("esbuild");

/** The paths that src/app.tsx has a page for. */
const pages = "graph compare regressions regression heatmap source run queue bisection search";
const bundled = ["preact", "uplot", "@fontsource-variable/inter"];
const contentTypes = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

const read = (...path) => readFileSync(join(...path), "utf8");
const sha256 = (bytes, encoding) => createHash("sha256").update(bytes).digest(encoding);
const fill = (template, values) =>
  template.replace(/\{\{(\w+)\}\}/g, (mark, name) => values[name] ?? mark);

function bundle(entries, fontLoader) {
  const { outputFiles } = esbuild.buildSync({
    entryPoints: entries.map((entry) => join(here, entry)),
    entryNames: "[name]-[hash]",
    outdir: "assets",
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    nodePaths: [modules],
    loader: { ".woff2": fontLoader, ".svg": "copy" },
  });
  const find = (stem, extension) =>
    outputFiles.find(({ path }) => basename(path).startsWith(stem) && path.endsWith(extension));
  return { files: outputFiles, find };
}

const licences = bundled.map((name) => `${name}\n\n${read(modules, name, "LICENSE")}`).join("\n\n");

function siteAssets() {
  const { files, find } = bundle(["src/app.tsx", "src/early.ts", "static/icon.svg"], "file");
  const url = (file) => `assets/${basename(file.path)}`;
  const html = fill(read(here, "static/index.html"), {
    script: url(find("app", ".js")),
    early: url(find("early", ".js")),
    style: url(find("app", ".css")),
    icon: url(find("icon", ".svg")),
  });
  const routes = ["/", ...pages.split(" ").map((page) => `/${page}`)];
  return [
    { paths: routes, extension: ".html", bytes: html, immutable: false },
    { paths: ["/assets/licences.txt"], extension: ".txt", bytes: licences, immutable: false },
    ...files.map((file) => ({
      paths: [`/${url(file)}`],
      extension: extname(file.path),
      bytes: file.contents,
      immutable: true,
    })),
  ];
}

function reportTemplate() {
  const { find } = bundle(["src/report.tsx"], "dataurl");
  const script = find("report", ".js").text;
  const style = find("report", ".css").text;
  return fill(read(here, "static/report.html"), {
    script,
    style,
    scriptHash: sha256(script, "base64"),
    styleHash: sha256(style, "base64"),
    licences: licences.replace(/-{2,}/g, "-"),
  });
}

/** A std::string_view. Whatever C++ might take for something else is in octal. */
function literal(bytes) {
  const octal = (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const text = Buffer.from(bytes).toString("latin1");
  const lines = text.match(/[\s\S]{1,2000}/g) ?? [""];
  return `${lines.map((line) => `"${line.replace(/[^ -~]|["\\?]/g, octal)}"`).join("\n")}sv`;
}

function writeDefinitions() {
  const constants = [];
  const rows = [];
  for (const [i, { paths, extension, bytes, immutable }] of siteAssets().entries()) {
    const gzipped = extension === ".woff2" ? "" : gzipSync(bytes, { level: 9 });
    constants.push(`constexpr auto bytes${i} = ${literal(bytes)};`);
    constants.push(`constexpr auto gzipped${i} = ${literal(gzipped)};`);
    const etag = literal(`"${sha256(bytes, "hex").slice(0, 16)}"`);
    const type = contentTypes[extension];
    for (const path of paths) {
      rows.push(`{"${path}", "${type}", bytes${i}, gzipped${i}, ${etag}, ${immutable}},`);
    }
  }
  writeFileSync(
    "assets.cpp",
    `#include "dashboards/web/assets.h"
namespace nightjar::web {
namespace {
using namespace std::string_view_literals;
${constants.join("\n")}
constexpr Asset table[] = {
${rows.join("\n")}
};
}
std::span<const Asset> assets() { return table; }
std::string_view reportTemplate() { return ${literal(reportTemplate())}; }
}
`,
  );
}

function writePrograms() {
  const entries = ["test", "bench"]
    .filter((folder) => existsSync(join(here, folder)))
    .flatMap((folder) => readdirSync(join(here, folder)).map((name) => join(here, folder, name)))
    .filter((path) => /(_test|_bench)\.ts$/.test(path));
  rmSync("programs", { recursive: true, force: true });
  esbuild.buildSync({
    entryPoints: entries,
    entryNames: "[name]",
    outdir: "programs",
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node18",
    packages: "external",
    sourcemap: "inline",
  });
}

writeDefinitions();
writePrograms();

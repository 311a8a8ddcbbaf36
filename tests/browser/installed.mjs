/** The npm package, installed from its tarball in a new project outside the checkout. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const tarballs = readdirSync("target/dist").filter((name) => name.endsWith(".tgz")).map((name) => resolve("target/dist", name));
const [newest = ""] = tarballs.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);

export const project = mkdtempSync(join(tmpdir(), "whilter-"));
process.on("exit", () => rmSync(project, { recursive: true, force: true }));
writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
writeFileSync(join(project, "entry.js"), 'export * from "whilter";');
execFileSync("npm", ["install", "--silent", "--no-audit", "--offline", newest], { cwd: project });

/** @type {typeof import("../../web/engine/index.js")} */
export const whilter = await import(pathToFileURL(join(project, "entry.js")).href);

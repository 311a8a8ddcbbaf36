/** Lays out the site and the package around a built module. `web.sh` runs it, in the project's root. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { constants, deflateRawSync, gzipSync } from "node:zlib";
import { answerIn, instantiate } from "../../web/engine/instance.js";

const [wasm = "", version] = process.argv.slice(2);
const [SITE, PACKAGE] = ["target/dist/site", "target/web/package"];
const LICENSES = ["LICENSE-MIT", "LICENSE-APACHE"];
const DESCRIPTION = "A tournament-strength English checkers engine";

/**
 * Compresses each piece in the way that suits it: a search for repeats helps code, and harms the network's weights.
 * @param {Buffer} bytes
 */
function gzip(bytes) {
  const [PIECE, WINDOW] = [1 << 17, 1 << 15];
  const pieces = [];
  for (let at = 0; at < bytes.length; at += PIECE) {
    const options = { level: 9, memLevel: 9, finishFlush: constants.Z_SYNC_FLUSH, dictionary: bytes.subarray(Math.max(at - WINDOW, 0), at) };
    const ways = [constants.Z_DEFAULT_STRATEGY, constants.Z_RLE].map((strategy) => deflateRawSync(bytes.subarray(at, at + PIECE), { ...options, strategy }));
    pieces.push(ways.reduce((best, way) => (way.length < best.length ? way : best)));
  }
  // A plain gzip lends its header and its checksum, and an empty stream is the last block.
  const plain = gzipSync(bytes, { level: 0 });
  return Buffer.concat([plain.subarray(0, 10), ...pieces, deflateRawSync(""), plain.subarray(-8)]);
}

const large = Object.entries({ engine: wasm, book: "book/whilter.book", tables: "endings/whilter.tables" }).map(([name, path]) => ({
  name,
  bytes: gzip(readFileSync(path)),
}));

/** @param {(string | Buffer)[]} parts */
const digest = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
/** @param {(string | Buffer)[]} parts */
const stamp = (...parts) => digest(...parts).toString("hex").slice(0, 10);

/**
 * @param {string} path
 * @param {string | Buffer} content
 */
function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/**
 * @param {string} flags
 * @param {string} folder Gets what it writes.
 * @param {string[]} files
 */
function tsc(flags, folder, files) {
  const all = `${flags} --allowJs --skipLibCheck --target es2023 --module nodenext`.split(" ");
  execFileSync(process.execPath, ["target/linters/node_modules/typescript/bin/tsc", ...all, "--outDir", folder, ...files], { stdio: "inherit" });
}

/** @param {string} folder Under `web`. */
function filesIn(folder) {
  const names = readdirSync(join("web", folder), { recursive: true, encoding: "utf8" });
  return names.map((name) => `${folder}/${name.replaceAll("\\", "/")}`).filter((name) => /\.(js|css|svg|png)$/.test(name));
}

/**
 * The server's page, with its files in `folder` and with what the server's headers say.
 * @param {string} folder
 * @param {string} board
 * @param {string[]} head
 */
function page(folder, board, head) {
  const html = readFileSync("web/board/index.html", "utf8")
    .replace("/board/main.js", "/site/start.js")
    .replaceAll(/"\/(board|shared|site)\//g, `"./${folder}/$1/`)
    .replace("{board}", board)
    .replace("<main>", '<div id="site-status" role="status"></div>\n<main>');
  const importMap = digest(html.match(/<script type="importmap">(.*?)<\/script>/)?.[1] ?? "").toString("base64");
  const policy = `default-src 'self'; script-src 'self' 'wasm-unsafe-eval' 'sha256-${importMap}'; connect-src 'self' blob:; base-uri 'none'; form-action 'none'`;
  return html.replace("<title>", [`<meta http-equiv="Content-Security-Policy" content="${policy}">`, ...head, "<title>"].join("\n"));
}

async function buildSite() {
  const engine = ["flag", "host", "instance", "runner", "worker"].map((name) => `engine/${name}.js`);
  const files = [...["board", "shared", "site"].flatMap(filesIn), ...engine].filter((name) => name !== "site/service-worker.js").sort();
  const stamped = large.map(({ name, bytes }) => ({ name, bytes, file: `${name}-${stamp(bytes)}.bin` }));
  const sources = [...files, "board/index.html"].map((name) => readFileSync(join("web", name)));
  const folder = `app-${stamp(...files, ...sources, ...stamped.map(({ file }) => file))}`;
  for (const name of files) cpSync(join("web", name), join(SITE, folder, name));
  // A first visit waits for the scripts, and a quarter of their download would be comments.
  const scripts = files.filter((name) => name.endsWith(".js")).map((name) => join("web", name));
  tsc("--removeComments --noCheck --noResolve --rootDir web", join(SITE, folder), scripts);
  for (const { file, bytes } of stamped) write(join(SITE, file), bytes);
  for (const name of LICENSES) cpSync(name, join(SITE, name));

  const icons = [
    { src: `${folder}/board/icon.svg`, sizes: "any", type: "image/svg+xml" },
    { src: `${folder}/site/icon.png`, sizes: "512x512", type: "image/png" },
  ];
  const manifest = { name: "Whilter", description: DESCRIPTION, start_url: "./", display: "standalone", background_color: "#f1ede3", icons };
  write(join(SITE, "manifest.json"), JSON.stringify(manifest));

  const ask = await instantiate(await WebAssembly.compile(readFileSync(wasm)));
  const board = answerIn(ask("diagram", JSON.stringify([{ position: "startpos", moves: [] }, false])));
  const head = [
    ...stamped.map(({ name, file }) => `<meta name="${name}-file" content="${file}">`),
    '<link rel="manifest" href="manifest.json">',
    `<link rel="apple-touch-icon" href="${folder}/site/icon.png">`,
    `<link rel="stylesheet" href="${folder}/site/site.css">`,
  ];
  write(join(SITE, "index.html"), page(folder, board, head));

  const kept = ["manifest.json", ...files.map((name) => `${folder}/${name}`)];
  const worker = readFileSync("web/site/service-worker.js", "utf8")
    .replace('FOLDER = ""', `FOLDER = "${folder}"`)
    .replace(" FILES = []", ` FILES = ${JSON.stringify(kept)}`)
    .replace("LARGE_FILES = []", `LARGE_FILES = ${JSON.stringify(stamped.map(({ file }) => file))}`);
  write(join(SITE, "service-worker.js"), worker);
}

function buildPackage() {
  cpSync("web/engine", PACKAGE, { recursive: true });
  for (const { name, bytes } of large) write(join(PACKAGE, `${name}.bin`), bytes);
  for (const name of LICENSES) cpSync(name, join(PACKAGE, name));
  cpSync("docs/javascript.md", join(PACKAGE, "README.md"));
  const description = {
    name: "whilter",
    version,
    description: DESCRIPTION,
    keywords: ["checkers", "draughts", "engine", "webassembly"],
    license: "MIT OR Apache-2.0",
    type: "module",
    types: "./index.d.ts",
    exports: { ".": { types: "./index.d.ts", default: "./index.js" } },
    engines: { node: "^20.16 || >=22.3" },
  };
  write(join(PACKAGE, "package.json"), JSON.stringify(description, null, 2));
  tsc("--declaration --emitDeclarationOnly --strict", PACKAGE, ["web/engine/index.js"]);
  execFileSync("npm", ["pack", "--silent", "--pack-destination", "target/dist", `./${PACKAGE}`]);
}

for (const folder of [SITE, PACKAGE]) rmSync(folder, { recursive: true, force: true });
await buildSite();
buildPackage();
console.log(`${SITE}\ntarget/dist/whilter-${version}.tgz`);

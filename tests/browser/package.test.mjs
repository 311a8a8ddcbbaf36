/** The npm package as its users have it: in Node, in a page, through a bundler and to TypeScript. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { build } from "vite";
import { launchBrowser } from "./driver.mjs";
import { PATIENCE } from "./harness.mjs";
import { Host } from "./host.mjs";
import { project, whilter } from "./installed.mjs";
import { WHILTER } from "./server.mjs";

const { Engine, Game, Protocol, readPdn } = whilter;
const LOST_GAME = "11-15 23-19 8-11 22-17 9-14 25-22 11-16 24-20 16x23 27x11 7x16 20x11 3-8";
const MANUAL = readFileSync("docs/javascript.md", "utf8");

const engine = await Engine.create({ Hash: 8 });
after(() => engine.close());

/**
 * The objects that the program prints.
 * @param {string} command
 * @param {string} input
 */
function native(command, input) {
  const flags = [...command.split(" "), "-", "--json", "--threads=1", "--hash=8", "--option=TablebasePath=<built-in>"];
  return execFileSync(WHILTER, flags, { input, encoding: "utf8" }).trim().split("\n").map((line) => JSON.parse(line));
}

/**
 * Compares the keys that both have, which must be all of ours but `except`.
 * @param {object} ours
 * @param {Record<string, unknown>} theirs
 */
function assertAgrees(ours, theirs, except = "") {
  const kept = Object.entries(ours).filter(([key]) => key !== except);
  assert.deepEqual(Object.fromEntries(kept), Object.fromEntries(kept.map(([key]) => [key, theirs[key]])));
}

/** @param {string} language */
const examples = (language) => [...MANUAL.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map((found) => found[1] ?? "");

test("it gives the native moves, scores and node counts, with the tables too", async () => {
  const endings = ["W:WK19,K23:B12,K28", "B:WK1,K6:BK15,K18,K23", "B:W21,K22,K30:B12,K10,K14"];
  const positions = [...readFileSync("src/cli/bench.txt", "utf8").trim().split("\n"), ...endings, "11-15 23-19"];
  const expected = native("analyse --depth=11 --multipv=2", positions.join("\n"));
  for (const [index, position] of positions.entries()) {
    await engine.newGame();
    assertAgrees(await engine.analyse(position, { depth: 11, multipv: 2 }), expected[index]);
  }
  assert.deepEqual([...new Set(expected.map(({ source }) => source))].sort(), ["search", "tablebase"]);
});

test("a review is the program's", async () => {
  /** @type {number[]} */
  const shares = [];
  const review = await engine.review(LOST_GAME, { nodes: 3000, onProgress: (done) => shares.push(done) });
  assertAgrees(review, native("annotate --nodes=3000", LOST_GAME)[0], "pdn");
  assert.ok(shares.length > 1 && shares.every((done) => done >= 0 && done <= 1));
  assert.deepEqual((await readPdn(review.pdn))[0]?.moves, review.moves.map(({ move }) => move));
});

test("analysis streams, and a stop or an abort keeps what was found", async () => {
  await engine.newGame();
  const fresh = await engine.analyse("9-14 22-18", { depth: 14 });
  await engine.newGame();
  const controller = new AbortController();
  const aborted = engine.analyse("9-14 22-18", { infinite: true, signal: controller.signal, onProgress: ({ depth }) => depth >= 14 && controller.abort() });
  await assert.rejects(aborted, { name: "AbortError" });
  // An engine that had forgotten would repeat the first search exactly. What it saves depends on when the abort came.
  assert.notEqual((await engine.analyse("9-14 22-18", { depth: 14 })).nodes, fresh.nodes);

  const searches = [engine.analyse("11-15", { infinite: true }), engine.analyse("10-15", { infinite: true })];
  engine.stop();
  for (const { best, legal } of await Promise.all(searches)) assert.ok(best && legal.includes(best));
});

test("play uses the book and keeps within its clock", async () => {
  assert.equal((await engine.play("startpos")).source, "book");
  const start = performance.now();
  const { source, best } = await engine.play("B:W21-28:B1-8", { clock: { remaining: 5000, increment: 0 } });
  assert.ok(source === "search" && best && performance.now() - start < 5000);
});

test("bad input is an Error that names the cause, and the engine lives on", async () => {
  /** @type {any} */
  const loose = engine;
  /** @type {[() => Promise<unknown>, RegExp][]} */
  const cases = [
    [() => loose.analyse("B:W5:B5"), /square 5 is used twice/],
    [() => loose.analyse("11-15 11-15"), /11-15 is illegal/],
    [() => loose.analyse(), /a position is/],
    [() => loose.analyse("11-15", { dept: 3 }), /unknown field `dept`/],
    [() => loose.analyse("11-15", { depth: -1 }), /depth must be a whole number/],
    [() => loose.analyse("11-15", { nodes: NaN }), /nodes cannot be NaN/],
    [() => loose.analyse("11-15", { movetime: -5 }), /movetime cannot be -5/],
    [() => loose.analyse("11-15", { multipv: 1e9 }), /MultiPV must be/],
    [() => loose.analyse("11-15", { searchmoves: ["1-2"] }), /1-2/],
    [() => loose.analyse("11-15", { infinite: true, onProgress: () => assert.fail("the listener's own") }), /the listener's own/],
    [() => loose.review("11-15 *\n9-14 *"), /2 games/],
    [() => loose.configure({ Skill: 3, Colour: "red" }), /unknown option 'Colour'/],
    [() => loose.configure({ Threads: 2 }), /cannot set Threads/],
    [() => loose.configure({ Hash: 5000 }), /Hash/],
    [() => loose.configure({ BookFile: "my.book" }), /cannot set BookFile/],
    [() => loose.configure({ TablebasePath: "tables" }), /cannot set TablebasePath/],
    [() => Engine.create({ Hash: "lots" }), /Hash must be/],
    [() => Game.create("Singel Corner"), /Singel/],
    [() => readPdn("1. 11-14 *"), /11-14 is illegal/],
  ];
  for (const [call, message] of cases) await assert.rejects(call, (error) => error instanceof Error && (assert.match(error.message, message), true));
  assert.equal((await engine.play("startpos")).source, "book");
});

test("a closed engine rejects what it has not answered", async () => {
  const small = await Engine.create({ Hash: 1, OwnBook: false, TablebasePieces: 0 });
  assert.equal((await small.play("W:WK19,K23:B12,K28", { depth: 3 })).source, "search");
  await small.configure({ TablebasePieces: 5 });
  assert.equal((await small.play("W:WK19,K23:B12,K28", { depth: 3 })).source, "tablebase");
  await assert.rejects(small.analyse("11-15", { infinite: true, onProgress: () => void small.close() }), /closed/);
  await assert.rejects(small.newGame(), /closed/);
});

test("a Game knows the rules, and goes to PDN and back", async () => {
  const game = await Game.create("B:WK32:BK1");
  assert.deepEqual([game.turn, game.legal, game.pieces[0]], ["black", ["1-5", "1-6"], { square: 1, color: "black", king: true }]);
  assert.throws(() => game.play("1-10"), /illegal/);
  for (const move of "1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32".split(" ")) game.play(move);
  assert.equal(game.outcome, "draw");
  const bytes = Buffer.from(`1. 11-14 *\n\n${game.toPdn({ Black: 'José "K"' })}`, "latin1");
  /** @type {Error[]} */
  const errors = [];
  const [read] = await readPdn(bytes, { onError: (error) => errors.push(error) });
  assert.deepEqual([read?.tags.Black, read?.moves, read?.result, errors.length], ['José "K"', game.moves, "draw", 1]);
  assert.deepEqual([game.undo(), game.outcome], ["28-32", null]);
});

test("the protocol answers in order, and listens while it searches", async (context) => {
  /** @type {string[]} */
  const lines = [];
  let wake = () => {};
  const protocol = await Protocol.create((line) => (lines.push(line), wake()));
  context.after(() => protocol.close());
  const answer = async (/** @type {string} */ commands, /** @type {RegExp} */ last) => {
    lines.length = 0;
    protocol.send(commands);
    while (!lines.some((line) => last.test(line))) await new Promise((resolve) => (wake = () => resolve(null)));
    return lines.join("\n");
  };
  assert.match(await answer("uci\nisready", /readyok/), /^id name Whilter[^]*uciok\nreadyok$/);
  assert.match(await answer("position fen nonsense\ngo depth 1", /bestmove/), /info string error/);
  assert.doesNotMatch(await answer("position startpos moves 11-15\ngo infinite\nisready", /readyok/), /bestmove/);
  assert.match(await answer("stop", /bestmove/), /bestmove 2\d-\d\d/);
  // The search is over at once, and its move is held back.
  assert.doesNotMatch(await answer("position fen W:WK19,K23:B12,K28\ngo ponder movetime 10", /info.* pv /), /bestmove/);
  await answer("ponderhit", /bestmove/);
});

test("the manual's examples run, and fit the package's types", () => {
  const files = examples("js").map((example, index) => (writeFileSync(join(project, `example${index}.js`), example), `example${index}.js`));
  assert.ok(files.length >= 4);
  for (const file of files) assert.notEqual(execFileSync(process.execPath, [file], { cwd: project, encoding: "utf8", timeout: PATIENCE }), "");
  const wrong = ['engine.analyse("11-15", { depth: "deep" })', '(await engine.play("11-15")).bets', '(await engine.play("11-15")).lines[0].proven === "won"'];
  writeFileSync(join(project, "wrong.ts"), `import { Engine } from "whilter";\nconst engine = await Engine.create();\n${wrong.map((line) => `// @ts-expect-error\nvoid (${line});\n`).join("")}`);
  const flags = "--noEmit --allowJs --checkJs --strict --skipDefaultLibCheck --target es2023 --module nodenext".split(" ");
  execFileSync(resolve("target/linters/node_modules/.bin/tsc"), [...flags, ...files, "wrong.ts"], { cwd: project, stdio: "inherit" });
});

test("the manual's page plays a game to its end, as it is and through a bundler", async (context) => {
  const [html = ""] = examples("html");
  writeFileSync(join(project, "plain.html"), html);
  writeFileSync(join(project, "index.html"), html.replace(/<script type="importmap">.*?<\/script>/s, ""));
  await build({ root: project, base: "./", logLevel: "error", configFile: false, build: { target: "es2022" } });
  const [host, browser] = [await new Host(project).start(), await launchBrowser()];
  context.after(() => Promise.all([host.stop(), browser.close()]));
  for (const [name, most] of /** @type {const} */ ([["plain.html", Infinity], ["dist/index.html", 2]])) {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    await page.goto(host.url + name);
    const status = page.locator("#status", { hasText: /Your move|wins|draw/ });
    for (let moves = 0; moves < most && (await status.innerText()) === "Your move"; moves++) await page.getByRole("button").first().click();
    assert.equal(await status.innerText(), most === Infinity ? "white wins" : "Your move");
    await page.close();
  }
});

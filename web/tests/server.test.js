import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, trouble, watchTrouble } from "../board/server.js";

const nextChange = () => new Promise((resolve) => watchTrouble(resolve));

test("an outage ends when the server is back, not when its long search does", async (context) => {
  let isUp = false;
  let finishSearch;
  const search = new Promise((resolve) => (finishSearch = resolve));
  context.mock.method(globalThis, "fetch", async (url) => {
    if (!isUp) throw new TypeError("no connection");
    return new Response(url === "/api/act" ? await search : "");
  });
  const asked = ask("act", {});
  await nextChange();
  assert.match(trouble(), /does not answer/);
  isUp = true;
  await nextChange();
  assert.equal(trouble(), "");
  finishSearch('\n{"answer":1}\n{"answer":2}\n');
  assert.equal(await asked, 2);
});

test("a refusal is raised, also after the first answers", async (context) => {
  const responses = [new Response("bad FEN\n", { status: 400 }), new Response('{"answer":1}\n{"refusal":"the disk is full"}\n')];
  context.mock.method(globalThis, "fetch", async () => responses.shift());
  await assert.rejects(ask("read", {}), { message: "bad FEN", status: 400 });
  await assert.rejects(ask("build", {}), { message: "the disk is full" });
});

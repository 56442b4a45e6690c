import { assertEquals } from "@std/assert";
import fc from "fast-check";
import { says } from "../../../demo/stand_ins/model.ts";
import { findMatches, fold } from "../../../server/conversations/matching.ts";
import { createWorld } from "../../support/in_process.ts";
import { checkProperty } from "../../support/properties.ts";

const marked = (text, query) =>
  Array.from(findMatches(text, query), ({ start, end }) => text.slice(start, end));

Deno.test("a search", async (t) => {
  await using world = await createWorld();
  world.model.reply = () => says("ok");
  const server = await world.start();

  async function userWhoSaid(...texts) {
    const user = await server.signIn();
    const ids = [];
    for (const text of texts) ids.push((await user.say(text)).id);
    const hits = (q) => user.get(`/api/search?${new URLSearchParams({ q })}`);
    const found = async (q) => (await hits(q)).map(({ snippet }) => snippet);
    return { user, ids, hits, found };
  }

  await t.step("finds a title as it is now, before any message", async () => {
    const { user, ids, found } = await userWhoSaid("Add these up", "A budget question");
    const rename = (title) => user.call("PATCH", `/api/conversations/${ids[0]}`, { title });
    assertEquals(await found("budget"), ["A budget question"]);
    await rename("Budget 2031");
    assertEquals(await found("budget"), ["Add these up", "A budget question"]);
    assertEquals(await found("203"), ["Add these up"]);
    await rename("Sums");
    assertEquals([await found("2031"), await found("sums")], [[], ["Add these up"]]);
  });

  await t.step("tells C++ and C# from the words in c", async () => {
    const { found } = await userWhoSaid("In C++17, yes", "Or (C#)", "cats and c+d");
    assertEquals([await found("c++"), await found("C#")], [["In C++17, yes"], ["Or (C#)"]]);
    assertEquals((await found("c")).length, 3);
  });

  await t.step("finds letters that have no accent to drop", async () => {
    const { found } = await userWhoSaid("Łukasz, Søren, Đặng, Işık, Œuvre, Þór");
    for (const query of ["lukasz", "ŁUKASZ", "soren", "dang", "isik", "oeuvre", "thor"]) {
      assertEquals((await found(query)).length, 1, query);
    }
  });

  await t.step("puts exact matches first", async () => {
    const texts = ["To ann@example.com.", "Ann has an example.com", "annual examples come"];
    const { found } = await userWhoSaid(...texts, "a red car", "the car is red", "reduce carbs");
    assertEquals(await found("ann@example.com"), [texts[0], texts[2], texts[1]]);
    assertEquals((await found("ann@exa"))[0], texts[0]);
    assertEquals(await found("red car"), ["a red car", "the car is red", "reduce carbs"]);
  });

  await t.step("pages through the ranks, and gives each hit once", async () => {
    const { user, hits } = await userWhoSaid();
    const id = crypto.randomUUID();
    for (let n = 0; n < 55; n++) await user.say(n % 2 ? `pin ${n}` : `pine ${n}`, id);
    const { headers } = await user.call("GET", "/api/search?q=pin");
    const all = [...await hits("pin"), ...await user.get(headers.get("link").match(/<(.+)>/)[1])];
    assertEquals(
      all.map(({ snippet }) => snippet.split(" ")[0]),
      [...Array(27).fill("pin"), ...Array(28).fill("pine")],
    );
    assertEquals(new Set(all.map(({ messageId }) => messageId)).size, 55);
  });

  await t.step("finds every part of a long message, with or without spaces", async () => {
    const han = Array.from({ length: 7000 }, (_, n) => String.fromCodePoint(0x4e00 + n)).join("");
    const { found } = await userWhoSaid(han, `${"Straße ﬁn ".repeat(700)}Café au lait`);
    for (const at of [2098, 4198, 6990]) {
      const query = han.slice(at, at + 4);
      assertEquals((await found(query)).map((snippet) => snippet.indexOf(query)), [41]);
    }
    assertEquals((await found("cafe")).map((snippet) => snippet.slice(41)), ["Café au lait"]);
  });
});

Deno.test("a match is marked as it was written", () => {
  assertEquals(marked("Straße, cafe\u0301s, decaf, CAFÉ", "cafe"), ["cafe\u0301", "CAFÉ"]);
  assertEquals(marked("a red  car, red", "Red car"), ["red  car"]);
  assertEquals(marked("car, red", "red car"), ["car", "red"]);
  assertEquals(marked("c, C++ (x)", "c++ (x"), ["C++ (x"]);
  assertEquals(marked("明日の会議です 한국어를", "会議 한국어"), ["会議", "한국어"]);
});

Deno.test("a word is marked in its place, whatever comes before it", () => {
  const text = fc.string({ unit: fc.oneof(fc.string({ unit: "grapheme" }), fc.constant("ß😀ﬁ")) });
  checkProperty(
    fc.property(text, fc.integer({ min: 1, max: 40 }), (before, times) => {
      assertEquals(marked(`${before.repeat(times)} Łódź!`, "lodz"), ["Łódź"]);
      assertEquals(Array.from(marked(before, before), fold).includes(""), false);
    }),
  );
});

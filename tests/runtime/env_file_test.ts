import { assertEquals, assertNotMatch, assertThrows } from "@std/assert";
import fc from "fast-check";
import { parseEnvFile } from "../../runtime/env_file.ts";
import { SettingError } from "../../runtime/settings.ts";
import { checkProperty } from "../support/properties.ts";

const parse = (text) => Object.fromEntries(parseEnvFile(text));

Deno.test("parseEnvFile() reads a setting however it is spaced, quoted or ended", () => {
  const lines = [
    "A=b",
    " A = b ",
    "export A=b",
    "a=b",
    "A='b'",
    'A = "b" # c',
    "A=b # c",
    "A=b\nA=b",
  ];
  for (const line of lines) {
    for (const end of ["\n", "\r\n", "\r"]) {
      assertEquals(parse(["# Note", "", line, "Z="].join(end)), { A: "b", Z: "" });
    }
  }
});

Deno.test("parseEnvFile() keeps what a secret or a prompt can hold", () => {
  for (const value of ["a#b", "#ab", "a$b", "a=b==", "a\\nb", "it's"]) {
    assertEquals(parse(`A=${value}`), { A: value });
  }
  assertEquals(parse('A="one # 1\r\ntwo\\nthree"'), { A: "one # 1\ntwo\nthree" });
  const value = fc.string().filter((text) => !text.includes("'"));
  checkProperty(fc.property(value, (A) => assertEquals(parse(`A='${A}'`), { A })));
});

Deno.test("parseEnvFile() names the line that it cannot read, and never its value", () => {
  const faults = {
    "hunter2": "is not a setting",
    "A: hunter2": "is not a setting",
    "A-B=hunter2": "is not a setting",
    'A="hunter2\nB="x"': "needs one pair",
    'A="hunter2': "needs one pair",
    'A="hunter"2': "needs one pair",
    "A=“hunter2”": "needs one pair",
    "first=hunter2": "sets FIRST again",
  };
  for (const [line, problem] of Object.entries(faults)) {
    const read = () => parse(`FIRST=1\n${line}`);
    assertNotMatch(assertThrows(read, SettingError, `Line 2 of .env ${problem}`).message, /hunter/);
  }
});

import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { makeSamples } from "../../../bench/guard/samples.ts";
import { createGuard } from "../../../sdk/guard/mod.ts";
import { REPLAY, SEED } from "../../support/properties.ts";

const everything = createGuard({ email: "mask", phone: "mask", ip: "mask" });
const LINE = "FAKE".repeat(16);
const armour = (edge) => `-----${edge} ${"PRIVATE"} KEY-----`;

/** Checks that a guard finds exactly what stands between « and ». */
function assertFinds(guard, marked, kind) {
  const text = marked.replace(/[«»]/g, "");
  const found = guard.find(text).map((
    finding,
  ) => [finding.kind, text.slice(finding.start, finding.end)]);
  assertEquals(
    found,
    [...marked.matchAll(/«([^]*?)»/g)].map(([, value]) => [kind, value]),
    `${JSON.stringify(text)} gave ${JSON.stringify(found)}`,
  );
}

const CASES = {
  secret: [
    "DB_PASSWORD=«swordfish»\r\nPORT=5432",
    "DB_PASSWORD=«a;b,c(d)#e» # the old one",
    'export SMTP_PASSWORD="«correct horse battery»"',
    "docker run -e MYSQL_ROOT_PASSWORD=«swordfish» mysql",
    "db:\n  password: «swordfish»\n",
    '{"password": "«pa\\"ss9word»", "user": "ada"}',
    "JWT_SECRET=«my-own-words»\nSORT_KEY=created_at",
    "- name: DB_PASSWORD\n  value: «Tiger2031»",
    'const password: string = "«Tiger2031»"; define("DB_PASSWORD", "«Falcon77»");',
    "**Password:** «Tiger2031», or CREATE USER ada PASSWORD '«Falcon77»';",
    "connect(\n  token=request.token):\n  password=getpass()",
    "my password is «Tiger2031!».",
    "密码 password：«Tiger2031»，谢谢",
    '{"pass": "ARIA属性は使用できます", "password": "«密码Tiger2031»"}',
    "amqp://ada:«p@ss9»@broker/",
    "Server=db;Password=«Tiger2031»;Encrypt=true",
    'user,password,note\n"Lovelace, Ada",«Tiger2031»,x\nBob,"«Falcon77»",y\n\nmore',
    'prénom;password;\r"Ada\nL.";«Tiger2031»;\r \r;;\rBob;«Falcon77»;',
    "DB_PASSWORD=«two plain words»\nAPI_KEY_OTHER=«k3j4h5g6f7d8s9a0»\nAPI_KEY_ID=k3j4h5g6f7d8s9a1\nTOKEN_TTL=86400000",
    "mysql -u root -p«Tiger2031» db; Пароль: «Falcon77»",
    `https://«${"0a1b".repeat(8)}»@example.org/?sv=2020&sig=«k3j4H5g6%2BF7d8S9a0»&key=name`,
    "| User | Password |\n|---|---|\n| ada | «Tiger2031» |",
    "No.,Cost ($),Password[footnote 1]\r\n1,5,«Tiger2031»\r\n2,6,«Falcon77»",
    "| No. | ~~Password~~ |\n|---|---|\n| 1 | «Tiger2031» |",
    "Host/IP\tPassword (old)\nweb\t«Tiger2031»",
    "user,team,password,note\nada,a,«Tiger2031»\nbob,b\neve,c,«Falcon77»,x,y\n\nsee,also,Chapter12",
    "~~Password:~~ «Tiger2031»",
    `«${armour("BEGIN")}\n${LINE}\nFAKE\n${armour("END")}»\nThanks`,
    `«${armour("BEGIN")}\n${LINE}\n${LINE}»\n\nWhy is it refused?`,
    `if (pem.startsWith("${armour("BEGIN")}")) return "${armour("END")}";`,
    'const password = form.password2; login({ password: hash(input), token: "access_token" });',
    "PASSWORD=${DB_PASSWORD}\nAPI_KEY=your-key-here\nPWD=/home/ada\nMAX_TOKENS=4096\nPASSWORD=",
    '[{"name": "DB_PASSWORD", "value": "«Tiger2031»"}, {"name":"PORT","value":"5432"}]',
    'password: |\n  «Tiger2031»\nconst apiKey =\n  "«k3j4h5g6f7d8s9a0»";\npassword:\n  enabled: true',
    'variable "db_password" {\n  type    = string\n  default = "«Tiger2031»"\n}',
    'source.setPassword("«Tiger2031»"); getPassword("Prompt1");',
    "ENV DB_PASSWORD «Tiger2031»\nrequirepass «Falcon77»\nmachine a login ada password «Heron1984»",
    "CREATE USER ada IDENTIFIED BY '«Tiger2031»'; a row is identified by its key",
    'DB_PW=«Tiger2031»\npsk="«Falcon77»"\n密码：«Heron1984»\nclient-key-data: «LS0tk3j4h5g6f7d8s9a0»',
    "sshpass -p «Tiger2031» ssh -p 2222 a; redis-cli -a «Falcon77»; docker login -u a -p «Heron1984»",
    "docker login && docker run -p 8080:80 web",
    "postgres://app:«k3/j4H5+g6f7D8s9==»@db and http://localhost:5173/a1B2c3D4e5/@vite",
    "POSTGRES_PASSWORD: postgres\nADMIN_PASSWORD=admin\nOpenAI(\n  api_key=settings.OPENAI_KEY\n)",
    "password: string;\nThe password is required. Use Basic authentication or a Bearer token.",
    "password=[SECRET_1] and postgres://app:[SECRET_2]@db and postgres://postgres:postgres@db",
    // Connection strings without a scheme
    'sql.Open("mysql", "app:«Tiger2031»@tcp(db:3306)/shop?parseTime=true")',
    "DSN=app:«p@ss:w/rd»@unix(/run/mysqld.sock)/shop\napp:«swordfish»@/shop\nmysql://app:«Heron1984»@tcp(db)/shop",
    "app:«Tiger2031»@db.internal:3306/shop, jdbc:oracle:thin:ada/«Falcon77»@//db:1521/shop",
    "root:root@tcp(db)/a %s:%s@tcp(%s)/a user:password@tcp(db)/a mysql://app@tcp(db)/a",
    "npm:preact@10.1.0 mailto:ada@example.org sip:alice@example.org:5060 node:22@sha256:12ab",
    // Lines of .pgpass
    '"db:5432:shop:app:«Tiger2031»\\n*:5432:shop:bob:«Falcon77»\\n"',
    "db.internal:5432:shop:app:«swordfish»\r\n*:*:*:postgres:«Ti\\:ger2031»\r\n",
    'echo "localhost:5432:*:app:«Tiger2031»" >> ~/.pgpass',
    "hostname:port:database:username:password\n2001:4860:abcd:ef01:2345:6789:abcd:ef01\nada:x:1000:1000:Ada:/home/ada:/bin/sh",
    // A password after its user
    `get(url, auth=("ada", "«swordfish»")); HTTPBasicAuth(user, '«Tiger2031»'); http_auth = ('a', '«Heron1984»')`,
    'new NetworkCredential(\n  "ada",\n  "«Tiger2031»"\n); req.SetBasicAuth("ada", "«Falcon77»")',
    `smtp.login("ada@example.org", "«Tiger2031»"); ['auth' => ['ada', '«Falcon77»']]; auth: "ada:«Heron1984»"`,
    'getConnection(url, "app", "«Tiger2031»"); new PDO("mysql:host=db", "app", "«Falcon77»")',
    '{"code": "get(url, auth=(\\"ada\\", \\"«Tiger2031»\\"))"}',
    'auth=(user, password); auth=("user", "pass"); login("ada", "Wrong password"); auth: ["basic", "digest", "ntlm"]',
    'auth=(os.environ["U"], "«Tiger2031»"); basic_auth("ada", Some("«Falcon77»")); auth=("«k3j4h5g6f7d8s9a0q1w2»", "")',
    // Commands
    'curl -u «k3j4h5g6f7d8s9a0q1w2»: https://a; ConvertTo-SecureString("«Tiger2031»") -AsPlainText',
    '$p = ConvertTo-SecureString "«two words»" -AsPlainText -Force',
    "ConvertTo-SecureString -AsPlainText -Force -String '«Tiger2031»'; '«Falcon77»' | ConvertTo-SecureString",
    "convertto-securestring «Tiger2031» -asplaintext; New-Login -Password «Falcon77»",
    'ConvertTo-SecureString $plain -AsPlainText; ConvertTo-SecureString "$env:DbPass"; ConvertTo-SecureString $myText -AsPlainText',
    "sqlcmd -S db -U sa -P '«Tiger2031»'; mongosh -u ada -p «Falcon77»; sqlplus ada/«Heron1984»@orcl",
    "echo 'ada:«Tiger2031»' | sudo chpasswd; echo «Falcon77» | sudo -S ls; htpasswd -bc users ada «Heron1984»",
    "net user ada «Tiger2031» /add\nldapsearch -x -w «Falcon77»\nsmbclient //a/b -U ada%«Heron1984»",
    "curl https://wiki.internal \\\n  -su ada:«Tiger2031»\nkeytool -storepass «Falcon77»",
    "mysql -u root -p shop; mysql -P3306; docker run --name mongo -p 27017:27017 mongo; docker run --name mongo -d -p 27017:27017 mongo",
    // A token as a URL's user
    "git clone https://«k3J4h5G6f7D8s9A0q1W2»@git.internal/a.git https://«Zx9_k3J4h5G6f7D8s9A0»:@git.internal",
    "https://«abcdefghabcdefghabcdefghabcdefgh27»@git.internal",
    "ssh://git@example.org https://ada.lovelace2024@example.org sftp://svc-app01-prod-eu1@example.org",
    // YAML's other places for a value
    "db:\r\n  password:\r\n    «swordfish»\r\n  token: # rotated\r\n    «k3j4h5g6f7d8s9a0» # new\r\n",
    'password:\n  "«Tiger2031»"\npasswd: &shared «Falcon77»\npwd: >2-\n  «a;b,Heron1984»\nPassword:\n«Otter1999»',
    'password:\n  secretKeyRef:\n    name: db1\npassword:\nport: 5432\npassword:\n  "description": "x"\nPASSWORD:\nPORT=5432',
    "password:\n\n  # rotated\n  «Swordfish»\npasswd:\n  «correct-horse»\nsecret:\n  name-of-one",
    // Code
    "if(n.password=n.rawPassword=null,a)f({password:t.password??null});let pass = this.#open.get(name);",
    "#cachedToken: CachedX509Token | undefined",
  ],
  card: [
    "«4111 1111 1111 1111» 123, «4111\u200b1111\u200b1111\u200b1111» and 2024 «5500-0000-0000-0004»",
    "カード«４１１１　１１１１　１１１１　１１１１»です",
    "4111 1111 1111 1112, 0.4111111111111111, -.4111111111111111, 94111111111111111, a4111111111111111",
  ],
  iban: ["Pay «DE89 3704 0044 0532 0130 00» now, not DE88 3704 0044 0532 0130 00"],
  national_id: [
    "«078-05-1120», not 000-05-1120 or 078051120",
    "USING 046454286",
    "SIN: «130 692 544»",
  ],
  email: ["Ask «ada.l+x@mail.example.org». Not logo@2x.png"],
  phone: ["«+44 20 7946 0958», «(212) 555-0142», tel: «030 1234567», not 2024-01-15"],
  ip: ["«192.0.2.7», «2001:db8::1», not 127.0.0.1, 1.2.3.4.5, 300.1.1.1 or 12:30:45"],
};

for (const [kind, cases] of Object.entries(CASES)) {
  Deno.test(`find() gives each ${kind} exactly, and not what only looks like one`, () => {
    for (const marked of cases) {
      assertFinds(kind === "secret" ? createGuard() : everything, marked, kind);
    }
  });
}

Deno.test("find() covers 99% of generated values, however they are pasted", () => {
  const guard = createGuard();
  const samples = makeSamples(30, SEED);
  const missed = samples.filter(({ text, start, end }) =>
    !guard.find(text).some((found) => found.start <= start && found.end >= end)
  );
  assert(missed.length <= samples.length / 100, `${REPLAY}\n${JSON.stringify(missed.slice(0, 5))}`);
});

Deno.test("a name counts for a list of any length, and not for a number far from it", () => {
  const list = "«130692544»\n".repeat(2000);
  assertFinds(createGuard(), `SIN\n${list}`, "national_id");
  assertFinds(createGuard(), `${list}Each is a SIN.`, "national_id");
  assertFinds(createGuard(), `op.SIN;${"a=b;".repeat(3000)}seed=130692544`, "national_id");
});

Deno.test("a kind that is off, and an allowed value in any grouping, are not found", () => {
  assertFinds(
    createGuard({ iban: "off", allow: ["4111 1111 1111 1111"] }),
    "ada@example.org DE89370400440532013000 4111-1111-1111-1111 «5500000000000004»",
    "card",
  );
});

Deno.test("patterns are found through invisible characters, and never backtrack", async () => {
  const guard = await createGuard({
    patterns: [{ name: "project", pattern: "APOLLO-\\d{4}|(a+)+b|秘，密|z*" }],
  });
  assertFinds(guard, `😀 «APOL\u200bLO-1969» «秘，密» ${"a".repeat(5000)}`, "project");
});

Deno.test("of values that overlap, the stricter kind decides", async () => {
  const guard = await createGuard({
    patterns: [{ name: "order", pattern: "order \\d+", action: "flag" }],
  });
  assertFinds(guard, "«order 4111 1111 1111 1111»", "card");
});

Deno.test("wrong options are refused by name", async () => {
  assertThrows(() => createGuard({ secrets: "mask" }), TypeError, "secrets is not a known setting");
  assertThrows(
    () => createGuard({ card: false }),
    TypeError,
    "card must be off, flag, mask or block",
  );
  assertThrows(
    () => createGuard({ patterns: [{ name: "a" }] }),
    TypeError,
    "patterns.0.pattern is missing",
  );
  await assertRejects(
    () => createGuard({ patterns: [{ name: "a", pattern: "(?=a)" }] }),
    TypeError,
    'the pattern "a" is not valid',
  );
});

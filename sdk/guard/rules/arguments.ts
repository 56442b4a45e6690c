// Passwords that only their place gives away: among the arguments of a command or a call.
import { groupBy } from "./group_by.ts";
import { isPlausible, type Writing } from "./plausible.ts";
import { matchAt, type Span, spanOfValue } from "./span.ts";

/** The parts that the patterns below name in angle brackets. */
const PARTS: Record<string, RegExp> = {
  // Any further words of the same command, which may go on after a backslash.
  words: /(?:[^\n;&|]|(?<=\\\r?)\n){0,200}?/,
  // A password in a shell, with or without quotation marks.
  password:
    /(?:\\?["'])?(?<value>(?<=')[^'\n]{1,300}(?=')|(?<=")[^"\n]{1,300}(?<!\\)(?=\\?")|(?!-)[^\s"'`]{1,300}(?<![;\\]))/,
  // A token in the place of a user who has no password.
  token: /(?<value>[\w-]{20,200})/,
  // A password that is piped into the command.
  piped: /(?<value>(?<=["'])[^"'\n]{1,100}(?=["'])|(?<=echo )[^\s"']{1,100})["']? ?\| ?/,
  // An argument of a call with its comma, perhaps given by name.
  argument:
    /\s{0,40}(?:\w{1,20}(?:=|: ))?(?:\\?["'][^"'\n]{0,200}["']|[\w$.]{1,60}(?:[([][^\s()[\]]{0,60}[)\]])?),/,
  // A password as the argument of a call.
  string:
    /\s{0,40}(?:Some\()?\\?(?<quote>["'])(?<value>(?:(?!\k<quote>)[^\s\\]){1,300})(?=\\?\k<quote>\s{0,40}[,.)\]])/,
};

/** By the word that it is searched by, what stands there when a command is given a password. */
const COMMANDS: Record<string, RegExp[]> = {
  chpasswd: [/(?<=echo ["']?[\w.-]{1,32}:(?<value>[^\s"']{1,100})["']? ?\| ?(?:sudo )?)chpasswd/],
  curl: [
    /curl<words> (?:-[a-zA-Z]{0,4}u ?|--user[ =])["']?(?<user>[^\s:]{1,100}):<password>/,
    /curl<words> (?:-u|--user) ["']?<token>:["']?(?!\S)/,
  ],
  htpasswd: [/htpasswd -(?=\w{0,4}b)(?:\w{0,4}n\w{0,4}|\w{1,5} \S{1,200}) \S{1,64} <password>/],
  ldap: [/ldap[a-z]{3,6}\b<words> -w <password>/],
  login: [
    /(?<=(?:docker|podman|az|oc|registry) )login<words> -p <password>/,
    /(?<=<piped>(?:docker|podman|helm registry) )login/,
  ],
  mariadb: [/mariadb<words> -p<password>/],
  mongo: [
    /mongo(?:sh|dump|restore|export|import)?(?= -| \S{1,200} -)<words> -p (?![\d.]{1,15}:\d)<password>/,
  ],
  mysql: [/mysql<words> -p<password>/],
  "net use": [/net user [\w.-]{1,64} (?!\/)<password>(?=["']?(?: \/|\r?\n|$))/],
  "redis-cli": [/redis-cli<words> -a <password>/],
  securestring: [
    /(?<=[Tt]o-)[Ss]ecure[Ss]tring(?: +-[A-Za-z]{1,12}){0,3}(?: +|\()(?=["']|\S{1,300} -[Aa])<password>/,
    /(?<=<piped>[Cc]onvert[Tt]o-)[Ss]ecure[Ss]tring/,
  ],
  smbclient: [/smbclient<words> -U ?["']?[^\s%]{1,100}%<password>/],
  sqlcmd: [/sqlcmd<words> -P ?<password>/],
  sqlplus: [/sqlplus(?: -\w)? (?<user>\w{1,64})\/(?<value>[^\s@]{1,100})/],
  sshpass: [/sshpass -p ?<password>/],
  "sudo -s": [/(?<=<piped>)sudo -S/],
};

/** The same for calls and pairs, where the password follows the user's name. */
const CALLS: Record<string, RegExp[]> = {
  auth: [
    /(?:[Aa]uth|AUTH)(?:enticat(?:e|ion|ionToken|or)|Provider)?(?:\(|(?:\\?["'])? ?[=:] ?\()<argument><string>/,
    /auth(?:\\?["'])? ?(?:=>|[=:]) ?\[<argument><string>(?=\\?["']\s{0,40}\])/,
    /auth(?:\\?["'])? ?[=:] ?\\?["'](?<user>[\w.@-]{1,100}):(?<value>[^\s"'\\]{1,300})/,
    /[Aa]uth(?: ?= ?)?\(["']<token>["'], ?(?:""|'')/,
  ],
  basic: [/[Bb]asic\(<argument><string>/],
  connect: [/(?:(?<=get)Connection|(?<=mysqli?_)connect)\(<argument><argument><string>/],
  credential: [/(?:[Cc]redentials?|CREDENTIALS)(?:\(| ?= ?\()<argument><string>/],
  login: [/[Ll]ogin\(<argument><string>/],
  mysql: [/mysqli\(<argument><argument><string>/],
  "pdo(": [/PDO\(<argument><argument><string>/],
};

function compile(table: Record<string, RegExp[]>, writing: Writing) {
  const expand = (part: string, name: string) => PARTS[name]?.source ?? part;
  return Object.entries(table).flatMap(([word, patterns]) =>
    patterns.map(({ source }) => {
      const pattern = new RegExp(source.replace(/(?<!\(\?)<(\w+)>/g, expand), "dy");
      return { word, pattern, writing };
    })
  );
}

const FORMS = groupBy(
  [...compile(COMMANDS, "setting"), ...compile(CALLS, "quoted")],
  ({ word }) => word,
);

/** The words by which these commands and calls are found. */
export const CALLEES: string[] = [...FORMS.keys()];

/** The password of the command or call whose `word` is at `index`, if it is given one. */
export function readArgument(text: string, word: string, index: number): Span | undefined {
  for (const { pattern, writing } of FORMS.get(word) ?? []) {
    const match = matchAt(pattern, text, index);
    if (!match) continue;
    const { user, value } = match.groups!;
    if (value !== user && isPlausible(value!, "password", writing)) return spanOfValue(match);
  }
}

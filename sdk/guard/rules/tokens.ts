// Keys and tokens that their form gives away.
import { continuesWord, matchAt, matchesOf, type Span, spanOf } from "./span.ts";

const FORMATS: Record<string, RegExp> = {
  "1Password": /ops_eyJ[\w+/=-]{100,}/,
  age: /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  Atlassian: /AT[AC]TT3[\w=-]{100,}/,
  AWS: /A[KS]IA[A-Z2-7]{16}(?![A-Za-z\d])|ABSK[A-Za-z\d+/]{100,}=*/,
  Databricks: /dapi[a-f\d]{32}(?:-\d)?/,
  DigitalOcean: /do[por]_v1_[a-f\d]{64}/,
  Docker: /dckr_[po]at_[\w-]{27,}/,
  Doppler: /dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}/,
  Gatehouse: /sk-gatehouse-[\w-]{43}/,
  GitHub: /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{60,}/,
  GitLab: /gl(?:pat|rt|dt|ptt|cbt|oas|soat|agent)-[\w-]{20,}(?:\.[a-z\d]{2}\.[a-z\d]{9})?/,
  Google: /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w.-]{40,}[\w-]/,
  Grafana: /glsa_\w{41}|glc_[A-Za-z\d+/]{32,}=*/,
  Groq: /gsk_[A-Za-z\d]{48,}/,
  "Hugging Face": /hf_[A-Za-z\d]{34,}/,
  // A header stops at the next "eyJ", so that a long run of them is read once.
  JWT: /eyJ(?:(?!eyJ)[\w-]){10,8000}\.(?:eyJ[\w-]{2,}(?:\.[\w-]+)?|[\w-]*(?:\.[\w-]{16,}){3})/,
  Linear: /lin_api_[A-Za-z\d]{40}/,
  Notion: /ntn_[A-Za-z\d]{40,}/,
  npm: /npm_[A-Za-z\d]{36,}/,
  "OpenAI and its likes": /sk-(?:(?:proj|svcacct|admin|ant|or)-[\w-]{32,}|[A-Za-z\d]{32,})/,
  Perplexity: /pplx-[A-Za-z\d]{48}/,
  Postman: /PMAK-[a-f\d]{24}-[a-f\d]{34}/,
  PyPI: /pypi-AgE[\w-]{50,}/,
  Replicate: /r8_[A-Za-z\d]{37}/,
  SendGrid: /SG\.[\w-]{22}\.[\w-]{43}/,
  Sentry: /sntry[su]_[\w+/=]{60,}/,
  Shopify: /shp(?:at|ss|ca|pa)_[a-fA-F\d]{32}/,
  Slack: /(?:xox[abeprs]|xapp)-\d+-[A-Za-z\d-]{20,}/,
  Stripe: /[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d+/]{32,}=*/,
  Supabase: /sbp_[a-f\d]{40}|sb_secret_[\w-]{30,}/,
  Tailscale: /tskey-[a-z]+-[A-Za-z\d]+-[A-Za-z\d]{20,}/,
  Twilio: /SK[a-f\d]{32}(?![A-Za-z\d])/,
  Vault: /hv[sbr]\.[\w-]{24,}/,
  xAI: /xai-[A-Za-z\d]{60,}/,
};

/** Formats that begin with no fixed letters, or whose secret part follows a public one. */
const LATE_FORMATS: Record<string, { sign: string; format: RegExp }> = {
  Discord: { sign: "/webhooks/", format: /(?<=\/api\/webhooks\/\d{17,20}\/)[\w-]{60,}/g },
  Entra: { sign: "Q~", format: /[\w~.-]{3}\dQ~[\w~.-]{30,33}[\w~-]/g },
  Slack: { sign: "/services/T", format: /(?<=\/services\/T\w{8,12}\/B\w{8,12}\/)\w{24}/g },
  Telegram: { sign: ":AA", format: /\d{8,10}:AA[\w-]{33}/g },
};

const ANY_FORMAT = new RegExp(Object.values(FORMATS).map(({ source }) => source).join("|"), "g");
const ANY_SIGN = new RegExp(Object.values(LATE_FORMATS).map(({ sign }) => sign).join("|"));
const SAMPLE = /x{12}|X{12}/;

/** What every token has, and most long names and paths lack: a digit, capitals close together, or a long run. */
const MAY_BE_RANDOM = /\d|[A-Z].?[A-Z]|[a-z]{20}/;

const MIN_LENGTH = 20;

/** For each UTF-16 unit, whether it can be part of a token. */
const IN_TOKEN = new Uint8Array(1 << 16);
for (let code = 0; code < 128; code++) {
  IN_TOKEN[code] = Number(/[\w.+/=~:-]/.test(String.fromCharCode(code)));
}

/** Finds providers' keys and tokens, and JWTs. */
export function findTokens(text: string): Span[] {
  const spans: Span[] = [];
  for (const { start, end } of longWords(text)) {
    const word = text.slice(start, end);
    if (!MAY_BE_RANDOM.test(word)) continue;
    for (let from = 0, match; (match = matchAt(ANY_FORMAT, word, from));) {
      from = match.index + match[0].length;
      if (continuesWord(text, start + match.index) || SAMPLE.test(match[0])) continue;
      if (MAY_BE_RANDOM.test(match[0])) spans.push(spanOf(match, start));
    }
    if (!ANY_SIGN.test(word)) continue;
    for (const { format } of Object.values(LATE_FORMATS)) {
      for (const match of matchesOf(format, word)) spans.push(spanOf(match, start));
    }
  }
  return spans;
}

/**
 * The words that are long enough to be a token. Each try starts at the far end of where one could
 * be, so that most of an ordinary text is never read.
 */
function longWords(text: string): Span[] {
  const words = [];
  for (let start = 0; start + MIN_LENGTH <= text.length;) {
    let end = start + MIN_LENGTH;
    let back = end - 1;
    while (back >= start && IN_TOKEN[text.charCodeAt(back)] === 1) back--;
    if (back >= start) {
      start = back + 1;
      continue;
    }
    while (end < text.length && IN_TOKEN[text.charCodeAt(end)] === 1) end++;
    words.push({ start, end });
    start = end + 1;
  }
  return words;
}

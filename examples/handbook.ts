// The handbook of an imaginary company, for the example tool server to search.

/** One topic of the handbook. */
export interface Page {
  title: string;
  text: string;
}

const PAGES: Page[] = [
  {
    title: "Leave",
    text: "Everyone has 28 days of paid holiday a year. Up to five vacation days carry over.",
  },
  {
    title: "Expenses",
    text: "Send receipts within 30 days. Travel over 500 euros needs approval beforehand.",
  },
  {
    title: "Remote work",
    text: "You may work from home three days a week, and from abroad for 20 days a year.",
  },
  {
    title: "Security incidents",
    text: "Report a lost laptop or a leaked password to the security team within one hour.",
  },
  {
    title: "On call",
    text: "The rota changes on Mondays at 10:00. A night of paging earns the next morning off.",
  },
];

const MAX_RESULTS = 3;

/** The pages that share the most words with `query`, best first. */
export function searchHandbook(query: string): Page[] {
  const wanted = wordsOf(query);
  return PAGES
    .map((page) => ({
      page,
      score: wordsOf(`${page.title} ${page.text}`).intersection(wanted).size,
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RESULTS)
    .map(({ page }) => page);
}

/** Words of four letters or more, without a plural's ending. */
function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{L}{4,}/gu)?.map((word) => word.replace(/s$/, "")));
}

// What the benchmarks share: a process's cost as Linux counts it, statistics and tables.
import { readFileSync } from "node:fs";

/** USER_HZ, the unit of the times in /proc. */
const TICKS_PER_SECOND = 100;

/** The CPU time, user and system, that all threads of a process have used, to 10 ms. */
export function cpuSeconds(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // Counted from the end of the command's name, which may hold spaces: proc_pid_stat(5).
  const [user, system] = stat.slice(stat.lastIndexOf(")") + 2).split(" ").slice(11, 13);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

/** A process's resident memory, now and at its highest, in megabytes of a million bytes. */
export function residentMegabytes(pid: number): { now: number; peak: number } {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const read = (field: string) => parseInt(status.split(`${field}:`)[1]!) * 1024 / 1e6;
  return { now: read("VmRSS"), peak: read("VmHWM") };
}

/** The sample that `percent` of the samples do not exceed, by nearest rank. */
export function percentile(samples: readonly number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(sorted.length * percent / 100) - 1)] ?? NaN;
}

/** The middle sample. */
export function median(samples: readonly number[]): number {
  return percentile(samples, 50);
}

/** A Markdown table with aligned columns, which are named by the keys of the first row. */
export function markdownTable(rows: readonly Record<string, string | number>[]): string {
  const columns = Object.keys(rows[0] ?? {});
  const cells = rows.map((row) => columns.map((column) => String(row[column] ?? "")));
  const widths = columns.map((name, i) => Math.max(name.length, ...cells.map((c) => c[i]!.length)));
  return [columns, widths.map((width) => "-".repeat(width)), ...cells]
    .map((line) => `| ${line.map((cell, i) => cell.padEnd(widths[i]!)).join(" | ")} |`)
    .join("\n");
}

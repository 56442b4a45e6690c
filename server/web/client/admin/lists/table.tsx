import type { ComponentChildren } from "preact";

export interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  /** `main` takes the spare width, and a `name` wraps. `actions` has a title for screen readers only. */
  kind?: "main" | "name" | "number" | "actions";
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}

/** On a phone each row becomes a card, whose cells show their column's title. */
export function Table<Row>({ label, columns, rows }: TableProps<Row>) {
  return (
    <div class="table-frame">
      <table class="data" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} class={kind} scope="col">
                <span class={kind === "actions" ? "visually-hidden" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} class={kind} data-title={title}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

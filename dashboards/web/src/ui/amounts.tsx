import type { NamedAmount } from "../api/types";
import { amount, changeOf, percent } from "../format";
import { Table } from "./layout";
import { Badge } from "./text";

interface Props {
  /** The headings of the names, and of the amounts. */
  what: string;
  measure: string;
  unit: string;
  rows: NamedAmount[];
}

/** Files, functions or passes, before and after, with a bar for each difference. */
export function Amounts({ what, measure, unit, rows }: Props) {
  if (rows.length === 0) return null;
  const growth = (row: NamedAmount) => (row.after ?? 0) - (row.before ?? 0);
  const largest = rows.reduce((most, row) => Math.max(most, Math.abs(growth(row))), 0) || 1;
  const relative = ({ before, after }: NamedAmount) =>
    before === null && after !== null
      ? "new"
      : after === null && before !== null
        ? "gone"
        : percent(changeOf(before, after));
  return (
    <Table class="amounts">
      <thead>
        <tr>
          <th>
            {what} <span class="unit">{measure}</span>
          </th>
          <th class="number wide">Before</th>
          <th class="number wide">After</th>
          <th class="number">Change</th>
          <th class="number">Difference</th>
          <th class="wide" />
        </tr>
      </thead>
      <tbody>
        {rows.map((row, i) => (
          <tr key={i}>
            <td class="name">
              <code>{row.name}</code> {row.blamed && <Badge tone="bad">blamed</Badge>}
            </td>
            <td class="number wide">{amount(row.before, unit)}</td>
            <td class="number wide">{amount(row.after, unit)}</td>
            <td class="number">{relative(row)}</td>
            <td class="number">
              {growth(row) > 0 ? "+" : growth(row) < 0 ? "−" : ""}
              {amount(Math.abs(growth(row)), unit)}
            </td>
            <td class="wide bar-cell">
              <span
                class={`bar ${growth(row) > 0 ? "bad" : "good"}`}
                style={{ width: `${(100 * Math.abs(growth(row))) / largest}%` }}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

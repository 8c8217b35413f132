import type { Commit } from "../api/types";
import { count } from "../format";
import { Table } from "./layout";
import { CommitLink } from "./text";

export function Commits({ commits, total }: { commits: Commit[]; total: number }) {
  return (
    <>
      <Table>
        <tbody>
          {commits.map((commit) => (
            <tr key={commit.revision}>
              <td class="snug">
                <CommitLink commit={commit} />
              </td>
              <td class="name">{commit.subject}</td>
              <td class="wide muted">{commit.author}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      {total > commits.length && (
        <p class="body muted">And {count(total - commits.length, "more commit")}.</p>
      )}
    </>
  );
}

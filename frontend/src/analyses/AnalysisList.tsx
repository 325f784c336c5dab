import { Anchor, Table, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { DataTable } from "../components/DataTable";
import { formatDateTime } from "../components/format";

export function AnalysisList({ analyses }: { analyses: Schemas["AnalysisSummary"][] }) {
  const caseId = useCase().id;
  return (
    <DataTable label="Analyses" head={["Analysis", "Outcome", "Cllr", "Method", "Started"]}>
      {analyses.map((each) => (
        <Table.Tr key={each.id} style={{ verticalAlign: "top" }}>
          <Table.Td style={{ whiteSpace: "nowrap" }}>
            <Anchor component={Link} to={`/cases/${caseId}/analyses/${each.id}`} fw={600} size="sm">
              Analysis {each.number}
            </Anchor>
          </Table.Td>
          <Table.Td
            miw={130}
            fw={
              each.status === "compared" && !each.superseded && !each.outdated[0] ? 600 : undefined
            }
          >
            {each.outcome}
            {each.outdated.length > 0 && (
              <Text size="xs" c="orange" fw={600}>
                Outdated. {each.outdated.slice(0, 3).join(" ")}
              </Text>
            )}
            {each.superseded && (
              <Text size="xs" fw={600}>
                From voicecase 0.1.0: compute it again
              </Text>
            )}
          </Table.Td>
          <Table.Td>{each.cllr?.toFixed(3) ?? "–"}</Table.Td>
          <Table.Td miw={260}>{each.method}</Table.Td>
          <Table.Td miw={150}>
            <bdi>{each.started_by}</bdi>
            <br />
            {formatDateTime(each.started_at)}
          </Table.Td>
        </Table.Tr>
      ))}
    </DataTable>
  );
}

export function Elsewhere({ count }: { count: number }) {
  if (count === 0)
    return <Text size="sm">No analysis in another case has used these recordings.</Text>;
  return (
    <Text size="sm" fw={600}>
      {count === 1 ? "1 analysis in another case has" : `${count} analyses in other cases have`}{" "}
      also used these recordings. The case report says so.
    </Text>
  );
}

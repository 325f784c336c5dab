import { Anchor, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import type { Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";

type Summary = Schemas["ValidationSummary"];

const VERDICTS = { acceptable: "", needs_reason: "Needs a reason", unusable: "Of no use" };

/** The number in `?validation=`, which the table's links set. */
export function useChosenValidation(): number | undefined {
  return Number(useSearchParams()[0].get("validation")) || undefined;
}

interface Props<Row> {
  rows: Row[];
  /** Further columns, by their headings. */
  more?: Record<string, (row: Row) => ReactNode>;
}

export function ValidationTable<Row extends Summary>({ rows, more = {} }: Props<Row>) {
  const chosen = useChosenValidation();
  const channels = rows.some((row) => row.sharing);
  const head = [
    "Validation",
    "Questioned speech",
    "Known speech",
    ...(channels ? ["Channel"] : []),
  ];
  return (
    <DataTable
      minWidth={720}
      label="Validations"
      head={[...head, "Cllr (95% interval)", "Bounds", ...Object.keys(more)]}
    >
      {rows.map((row) => (
        <Table.Tr key={row.number} bg={row.number === chosen ? "blue.0" : undefined}>
          <Table.Td style={{ whiteSpace: "nowrap" }}>
            <Anchor
              component={Link}
              to={`?validation=${row.number}`}
              replace
              size="sm"
              fw={600}
              aria-current={row.number === chosen}
            >
              Validation {row.number}
            </Anchor>
          </Table.Td>
          <Table.Td>{row.amounts.questioned}</Table.Td>
          <Table.Td>{row.amounts.known}</Table.Td>
          {channels && <Table.Td>{row.sharing || "–"}</Table.Td>}
          <Table.Td style={{ whiteSpace: "nowrap" }}>
            <strong>{row.cllr}</strong> ({row.cllr_interval})
            <Text size="xs" fw={600}>
              {VERDICTS[row.verdict]}
            </Text>
          </Table.Td>
          <Table.Td style={{ whiteSpace: "nowrap" }}>{row.bounds}</Table.Td>
          {Object.entries(more).map(([heading, cell]) => (
            <Table.Td key={heading}>{cell(row)}</Table.Td>
          ))}
        </Table.Tr>
      ))}
    </DataTable>
  );
}

/** Why accepting these needs a written reason, if it does. */
export function reasonNeeded(rows: Schemas["ValidationSummary"][]): string | null {
  if (rows.some((each) => each.verdict === "needs_reason")) return "Cllr's interval reaches 1";
  return rows.some((each) => each.many_doubted)
    ? "Many population recordings may hold a second voice"
    : null;
}

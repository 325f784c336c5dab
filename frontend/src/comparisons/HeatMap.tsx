import { Table, Text, UnstyledButton } from "@mantine/core";
import { PagedTable } from "../components/PagedTable";
import { usePaging } from "../components/usePaging";
import { matrixOf, type Row, shade, standing } from "./rows";

interface Props {
  rows: Row[];
  columns: number;
  /** What heads a column: a suspect's name, or a recording's. */
  heading: (row: Row) => string;
  onOpen: (place: number) => void;
}

export function HeatMap({ rows, columns, heading, onOpen }: Props) {
  const paging = usePaging();
  const lines = matrixOf(rows, columns);
  const heads = rows.slice(0, columns).map((row) => (
    <Text key={row.place} inherit ta="center">
      <bdi>{heading(row)}</bdi>
    </Text>
  ));
  return (
    <PagedTable
      label="Heat map"
      head={["Questioned", ...heads]}
      paging={paging}
      total={lines.length}
    >
      {paging.slice(lines).map((line) => (
        <Table.Tr key={line[0]!.place}>
          <Table.Th scope="row" fw={400} py={4}>
            <bdi>{line[0]!.questioned}</bdi>
          </Table.Th>
          {line.map((row) => (
            <Table.Td key={row.place} p={0} style={{ background: shade(row.log10_lr) }}>
              <UnstyledButton
                w="100%"
                p={4}
                ta="center"
                fz="sm"
                fw={row.lr ? 600 : 400}
                aria-label={`${standing(row)}: ${row.questioned} against ${heading(row)}${row.alarming ? ". A control is as high" : ""}`}
                onClick={() => onOpen(row.place)}
              >
                {standing(row)}
                {row.alarming && <Text size="xs">A control is as high</Text>}
              </UnstyledButton>
            </Table.Td>
          ))}
        </Table.Tr>
      ))}
    </PagedTable>
  );
}

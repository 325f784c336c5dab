import { Anchor, Table, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { PagedTable } from "../components/PagedTable";
import { useInAddress } from "../components/useInAddress";
import { usePaging } from "../components/usePaging";
import { type Order, type Row, shade, sorted, type SortKey, standing } from "./rows";

interface Props {
  rows: Row[];
  suspects: boolean;
  onOpen: (place: number) => void;
}

const COLUMNS: [SortKey, string][] = [
  ["questioned", "Questioned"],
  ["reference", "Reference"],
  ["known_speaker", "Compared with"],
  ["questioned_s", "Questioned (s)"],
  ["known_s", "Other (s)"],
  ["cllr", "Cllr"],
  ["log10_lr", "Likelihood ratio"],
];

export function ComparisonList({ rows, suspects, onOpen }: Props) {
  const paging = usePaging(12);
  const [sort, setSort] = useInAddress("sort", "-log10_lr");
  const [column = "log10_lr"] = COLUMNS.find(([key]) => key === sort.replace("-", "")) ?? [];
  const order: Order = { key: column, rising: !sort.startsWith("-") };
  const setOrder = ({ key, rising }: Order) => setSort(rising ? key : `-${key}`);
  const head = COLUMNS.map(([key, label]) => (
    <UnstyledButton
      key={key}
      fz="sm"
      fw={600}
      onClick={() => {
        setOrder({ key, rising: order.key === key ? !order.rising : key !== "log10_lr" });
        paging.setPage(1);
      }}
    >
      {key === "known_s" && suspects ? "Known (s)" : label}
      {order.key === key && (
        <>
          <span aria-hidden>&nbsp;{order.rising ? "↑" : "↓"}</span>
          <VisuallyHidden>, sorted {order.rising ? "upwards" : "downwards"}</VisuallyHidden>
        </>
      )}
    </UnstyledButton>
  ));
  return (
    <PagedTable
      label="Comparisons"
      head={[...head, "By chance"]}
      paging={paging}
      total={rows.length}
    >
      {paging.slice(sorted(rows, order)).map((row) => (
        <Table.Tr key={row.place}>
          <Table.Td>
            <Anchor
              component="button"
              size="sm"
              fw={600}
              ta="start"
              onClick={() => onOpen(row.place)}
            >
              <bdi>{row.questioned}</bdi>
            </Anchor>
          </Table.Td>
          <Table.Td>
            <bdi>{row.reference || "–"}</bdi>
          </Table.Td>
          <Table.Td>
            <bdi>{suspects ? row.known_speaker : row.known}</bdi>
          </Table.Td>
          <Table.Td>{row.questioned_s?.toFixed(1) ?? "–"}</Table.Td>
          <Table.Td>{row.known_s?.toFixed(1) ?? "–"}</Table.Td>
          <Table.Td>{row.cllr?.toFixed(3) ?? "–"}</Table.Td>
          {row.lr ? (
            <>
              <Table.Td fw={600} style={{ background: shade(row.log10_lr) }}>
                {row.lr}
                {row.alarming && <Text size="xs">A control is as high</Text>}
              </Table.Td>
              <Table.Td>{row.expected ?? "–"}</Table.Td>
            </>
          ) : (
            <Table.Td colSpan={2} maw={280}>
              <Text size="xs" lineClamp={2}>
                <strong>{standing(row)}.</strong> {row.refusal}
              </Text>
            </Table.Td>
          )}
        </Table.Tr>
      ))}
    </PagedTable>
  );
}

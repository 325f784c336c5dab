import { ActionIcon, Button, Group, Stack, Table, Text } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { DataTable } from "../components/DataTable";
import { NumberField } from "../components/NumberField";
import type { Plan } from "./plan";

type Rows = Plan["grid"];

const MOST_ROWS = 100;
const COLUMNS = Object.entries({
  gaussians: "Gaussians",
  ubm_iterations: "UBM iterations",
  rank: "T rank",
  rank_iterations: "T iterations",
  lda_dimensions: "LDA dimensions",
  plda_iterations: "PLDA iterations",
});

export function GridEditor({ rows, onChange }: { rows: Rows; onChange: (rows: Rows) => void }) {
  const set = (place: number, name: string, value: number) =>
    onChange(rows.map((row, at) => (at === place ? { ...row, [name]: value } : row)));
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        The columns size and train the system's stages: the background model (UBM), the i-vector
        extractor (T), the projection (LDA) and the scoring model (PLDA). A row that is too large
        for the data is listed in the report, and the others still run.
      </Text>
      <DataTable
        label="Grid of settings"
        head={["Row", ...COLUMNS.map(([, label]) => label), ""]}
        minWidth={640}
      >
        {rows.map((row, place) => (
          <Table.Tr key={place}>
            <Table.Th scope="row">{place + 1}</Table.Th>
            {COLUMNS.map(([name, label]) => (
              <Table.Td key={name} px={4} py={2}>
                <NumberField
                  size="xs"
                  aria-label={`${label}, row ${place + 1}`}
                  value={Number(row[name]) || null}
                  thousands
                  onChange={(value) => set(place, name, value || 0)}
                />
              </Table.Td>
            ))}
            <Table.Td px={4} py={2}>
              <ActionIcon
                variant="subtle"
                aria-label={`Remove row ${place + 1}`}
                disabled={rows.length === 1}
                onClick={() => onChange(rows.filter((_, at) => at !== place))}
              >
                <IconX size={16} />
              </ActionIcon>
            </Table.Td>
          </Table.Tr>
        ))}
      </DataTable>
      <Group gap="xs">
        <Button
          variant="default"
          size="xs"
          leftSection={<IconPlus size={14} />}
          disabled={rows.length >= MOST_ROWS}
          onClick={() => onChange([...rows, ...rows.slice(-1)])}
        >
          Add a row
        </Button>
        <Button
          variant="default"
          size="xs"
          disabled={rows.length === 1}
          onClick={() => onChange(rows.slice(-1))}
        >
          Keep only the last row
        </Button>
      </Group>
    </Stack>
  );
}

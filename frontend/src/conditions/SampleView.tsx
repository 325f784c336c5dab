import { Alert, List, Stack, Table, Text } from "@mantine/core";

import type { Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";
import { FigureView } from "../figures/FigureView";
import { Player } from "../recordings/Player";

const ROLES = { exhibit: "Exhibit", simulated: "Simulated", clean: "Before simulation" } as const;

const tenths = (value: number, unit: string) => `${value.toFixed(1).replace("-", "−")} ${unit}`;

export function SampleView({ sample }: { sample: Schemas["SampleOut"] }) {
  return (
    <Stack gap="sm">
      {sample.excerpts.map(({ role, name, audio }) => (
        <div key={role}>
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            <b>{ROLES[role]}:</b> <bdi>{name}</bdi>
          </Text>
          <Player src={audio} label={`${ROLES[role]}: ${name}`} />
        </div>
      ))}
      <DataTable
        label="Measurements"
        head={["Recording", "Speech level", "Signal to noise", "Bandwidth"]}
      >
        {sample.excerpts.map(({ role, quality }) => (
          <Table.Tr key={role}>
            <Table.Th scope="row">{ROLES[role]}</Table.Th>
            <Table.Td>{tenths(quality.level_dbfs, "dBFS")}</Table.Td>
            <Table.Td>
              {quality.snr_db === null ? "No pauses to measure" : tenths(quality.snr_db, "dB")}
            </Table.Td>
            <Table.Td>{tenths(quality.bandwidth_hz / 1000, "kHz")}</Table.Td>
          </Table.Tr>
        ))}
      </DataTable>
      {sample.differences.length > 0 && (
        <Alert color="yellow" title="Differences" role="status">
          <List size="sm">
            {sample.differences.map((text) => (
              <List.Item key={text}>{text}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      <FigureView figure={sample.spectra} height={340} />
    </Stack>
  );
}

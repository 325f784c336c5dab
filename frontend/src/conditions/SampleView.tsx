import { Alert, List, Stack, Table, Text } from "@mantine/core";
import { useEffect, useState } from "react";

import type { Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";
import { Facts } from "../components/Facts";
import { FigureView } from "../figures/FigureView";
import { Player } from "../recordings/Player";

const ROLES = { exhibit: "Exhibit", simulated: "Simulated", clean: "Before simulation" } as const;

const tenths = (value: number, unit: string) => `${value.toFixed(1).replace("-", "−")} ${unit}`;

function WavPlayer({ wav, label }: { wav: string; label: string }) {
  const [src, setSrc] = useState<string>();
  useEffect(() => {
    const bytes = Uint8Array.from(atob(wav), (letter) => letter.charCodeAt(0));
    const address = URL.createObjectURL(new Blob([bytes], { type: "audio/wav" }));
    setSrc(address);
    return () => URL.revokeObjectURL(address);
  }, [wav]);
  return src && <Player key={src} src={src} label={label} />;
}

export function SampleView({ sample }: { sample: Schemas["SampleOut"] }) {
  return (
    <Stack gap="sm">
      {sample.excerpts.map(({ role, name, wav }) => (
        <div key={role}>
          <Text size="sm" style={{ overflowWrap: "anywhere" }}>
            <b>{ROLES[role]}:</b> <bdi>{name}</bdi>
          </Text>
          <WavPlayer wav={wav} label={`${ROLES[role]}: ${name}`} />
        </div>
      ))}
      {sample.inferred.length > 0 && (
        <>
          <Text size="sm">The sample went through one channel of this inferred range.</Text>
          <Facts items={sample.inferred.map((row) => [row.label, row.value])} />
        </>
      )}
      <DataTable
        label="Measurements"
        minWidth={360}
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
      <Text size="xs" c="dimmed">
        dBFS is decibels from the loudest that a file can hold. Signal to noise is how far the
        speech stands above its pauses. Bandwidth is the highest frequency present.
      </Text>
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

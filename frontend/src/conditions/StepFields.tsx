import { NativeSelect, SimpleGrid, Stack } from "@mantine/core";
import type { ReactNode } from "react";

import { api, type Schemas } from "../api/client";
import { NumberField } from "../components/NumberField";
import { InferredFields } from "./InferredFields";
import { RoomFields } from "./RoomFields";
import { SoundChoice } from "./SoundChoice";
import type { FieldsProps, Step } from "./steps";

interface Props {
  step: Step;
  caseId?: string;
  onChange: (step: Step) => void;
}

const NOISES = [
  { value: "files", label: "From files" },
  { value: "pink", label: "Pink (made up)" },
  { value: "white", label: "White (made up)" },
  { value: "ventilation", label: "Ventilation (made up)" },
];
const BASES = [
  { value: "measured", label: "The result" },
  { value: "added", label: "Added noise only" },
];
const DURATIONS = [
  { value: "speech", label: "Speech only" },
  { value: "audio", label: "Speech and pauses" },
];

function Row({ columns = 2, children }: { columns?: number; children: ReactNode }) {
  return (
    <SimpleGrid cols={columns} spacing="xs" style={{ alignItems: "end" }}>
      {children}
    </SimpleGrid>
  );
}

export function StepFields({ step, caseId, onChange }: Props) {
  const set = (changes: object) => onChange({ ...step, ...changes } as Step);
  switch (step.kind) {
    case "room":
      return <RoomFields step={step} set={set} />;
    case "response":
      return (
        <SoundChoice
          kind="response"
          caseId={caseId}
          files={step.files}
          onChange={(files) => set({ files })}
        />
      );
    case "resample":
      return (
        <Row>
          <NumberField
            label="Sampling rate (Hz)"
            value={step.sample_rate_hz}
            onChange={(sample_rate_hz) => set({ sample_rate_hz })}
          />
        </Row>
      );
    case "bandpass":
      return (
        <Row columns={3}>
          <Edges step={step} set={set} />
          <NumberField
            label="Steepness (order)"
            value={step.order}
            onChange={(order) => set({ order })}
          />
        </Row>
      );
    case "codec":
      return <CodecFields step={step} set={set} />;
    case "level":
      return (
        <Row>
          <NumberField
            label="Level (dBFS)"
            value={step.level_dbfs}
            onChange={(level_dbfs) => set({ level_dbfs })}
          />
          <Spread step={step} set={set} />
        </Row>
      );
    case "noise":
      return <NoiseFields step={step} set={set} caseId={caseId} />;
    case "inferred":
      return <InferredFields step={step} set={set} caseId={caseId} />;
    case "duration":
      return (
        <Row>
          <NumberField
            label="Keep the first (s)"
            value={step.duration_s}
            onChange={(duration_s) => set({ duration_s })}
          />
          <NativeSelect
            label="Counting"
            data={DURATIONS}
            value={step.of}
            onChange={(event) => set({ of: event.target.value as typeof step.of })}
          />
        </Row>
      );
  }
}

function Edges({ step, set }: FieldsProps<"bandpass" | "noise">) {
  return (["low_hz", "high_hz"] as const).map((edge) => (
    <NumberField
      key={edge}
      optional
      label={edge === "low_hz" ? "Lower edge (Hz)" : "Upper edge (Hz)"}
      value={step[edge]}
      onChange={(hz) => set({ [edge]: hz })}
    />
  ));
}

function Spread({ step, set }: FieldsProps<"level" | "noise">) {
  return (
    <NumberField
      label="Varies by ± (dB)"
      value={step.spread_db}
      onChange={(spread_db) => set({ spread_db })}
    />
  );
}

function CodecFields({ step, set }: FieldsProps<"codec">) {
  const codecs = api.useQuery("get", "/api/condition-options").data?.codecs ?? [];
  const codec = codecs.find(({ name }) => name === step.codec);
  return (
    <Row>
      <NativeSelect
        label="Codec"
        data={codecs.map(({ name, title }) => ({ value: name, label: title }))}
        value={step.codec}
        onChange={(event) =>
          set({ codec: event.target.value as Schemas["CodecOut"]["name"], bit_rate_kbps: null })
        }
      />
      <NativeSelect
        label="Bit rate (kbit/s)"
        data={codec?.bit_rates_kbps.map(String) ?? []}
        value={String(step.bit_rate_kbps ?? codec?.usual_kbps)}
        onChange={(event) => set({ bit_rate_kbps: Number(event.target.value) })}
      />
    </Row>
  );
}

function NoiseFields({ step, set, caseId }: FieldsProps<"noise"> & { caseId?: string }) {
  return (
    <Stack gap="xs">
      <Row>
        <NumberField
          label="Signal-to-noise ratio (dB)"
          value={step.snr_db}
          onChange={(snr_db) => set({ snr_db })}
        />
        <Spread step={step} set={set} />
        <NativeSelect
          label="Ratio measured on"
          data={BASES}
          value={step.basis}
          onChange={(event) => set({ basis: event.target.value as typeof step.basis })}
        />
        <NativeSelect
          label="Kind of noise"
          data={NOISES}
          value={step.source}
          onChange={(event) => set({ source: event.target.value as typeof step.source, files: [] })}
        />
        <Edges step={step} set={set} />
      </Row>
      {step.source === "files" && (
        <SoundChoice
          kind="noise"
          caseId={caseId}
          files={step.files ?? []}
          onChange={(files) => set({ files })}
        />
      )}
    </Stack>
  );
}

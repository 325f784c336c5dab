import { NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";

import { api } from "../api/client";
import { NumberField } from "../components/NumberField";
import { SoundChoice } from "./SoundChoice";
import type { FieldsProps } from "./steps";

const UNKNOWN = { value: "unknown", label: "Infer it" };
const ABSENT = { value: "absent", label: "There was none" };
const PARTS = [
  ["room", "Room echo"],
  ["gain_control", "Gain control"],
  ["noise_suppression", "Noise suppression"],
] as const;

/** What the practitioner knows, which narrows the range that is inferred. */
export function InferredFields({
  step,
  set,
  caseId,
}: FieldsProps<"inferred"> & { caseId?: string }) {
  const codecs = api.useQuery("get", "/api/condition-options").data?.codecs ?? [];
  return (
    <Stack gap="xs">
      <SimpleGrid cols={2} spacing="xs" style={{ alignItems: "end" }}>
        {PARTS.map(([part, label]) => (
          <NativeSelect
            key={part}
            label={label}
            data={[UNKNOWN, { value: "present", label: "There was some" }, ABSENT]}
            value={step[part]}
            onChange={(event) => set({ [part]: event.target.value })}
          />
        ))}
        <NativeSelect
          label="Earlier codec"
          data={[
            UNKNOWN,
            ABSENT,
            ...codecs.map(({ name, title }) => ({ value: name, label: title })),
          ]}
          value={step.earlier_codec}
          onChange={(event) =>
            set({ earlier_codec: event.target.value as typeof step.earlier_codec })
          }
        />
        {step.room !== "absent" && (
          <>
            <NumberField
              label="Shortest reverberation time (s)"
              value={step.shortest_reverberation_s}
              onChange={(shortest_reverberation_s) => set({ shortest_reverberation_s })}
            />
            <NumberField
              label="Longest reverberation time (s)"
              value={step.longest_reverberation_s}
              onChange={(longest_reverberation_s) => set({ longest_reverberation_s })}
            />
          </>
        )}
      </SimpleGrid>
      <Text size="sm" fw={500}>
        Background noise
      </Text>
      <SoundChoice
        kind="noise"
        caseId={caseId}
        hint="Choose a file only if it is better than the exhibits’ own quietest moments."
        files={step.files ?? []}
        onChange={(files) => set({ files: files.slice(-1) })}
      />
    </Stack>
  );
}

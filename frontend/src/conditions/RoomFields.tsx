import { NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";

import { api, type Schemas } from "../api/client";
import { NumberField } from "../components/NumberField";
import type { FieldsProps } from "./steps";

const POINTS = [
  ["size_m", ["Room length", "Room width", "Room height"]],
  ["speaker_m", ["Speaker along", "Speaker across", "Speaker up"]],
  ["microphone_m", ["Microphone along", "Microphone across", "Microphone up"]],
] as const;
const SURFACES = { walls: "Walls", floor: "Floor", ceiling: "Ceiling" } as const;

const titled = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replace("_", " ");

export function RoomFields({ step, set }: FieldsProps<"room">) {
  const materials = api.useQuery("get", "/api/condition-options").data?.materials ?? [];
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        All in metres. Places are measured from one corner of the floor.
      </Text>
      <SimpleGrid cols={3} spacing="xs" style={{ alignItems: "end" }}>
        {POINTS.flatMap(([name, labels]) =>
          labels.map((label, axis) => (
            <NumberField
              key={label}
              label={label}
              value={step[name]?.[axis]}
              onChange={(metres) =>
                set({ [name]: step[name]?.map((old, index) => (index === axis ? metres : old)) })
              }
            />
          )),
        )}
      </SimpleGrid>
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="xs">
        {(["walls", "floor", "ceiling"] as const).map((surface) => (
          <NativeSelect
            key={surface}
            label={SURFACES[surface]}
            data={materials.map((value) => ({ value, label: titled(value) }))}
            value={step[surface]}
            onChange={(event) =>
              set({ [surface]: event.target.value as Schemas["RoomStep"]["walls"] })
            }
          />
        ))}
      </SimpleGrid>
      <SimpleGrid cols={2} spacing="xs" style={{ alignItems: "end" }}>
        <NumberField
          label="Size varies by ± (%)"
          value={Math.round((step.size_spread ?? 0) * 100)}
          onChange={(percent) => set({ size_spread: percent / 100 })}
        />
        <NumberField
          label="Speaker’s place varies by ± (m)"
          value={step.position_spread_m}
          onChange={(position_spread_m) => set({ position_spread_m })}
        />
      </SimpleGrid>
    </Stack>
  );
}

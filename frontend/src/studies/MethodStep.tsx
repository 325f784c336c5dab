import { Radio, SimpleGrid, Stack, TagsInput } from "@mantine/core";
import { api } from "../api/client";
import { NumberField } from "../components/NumberField";
import { Section } from "../components/Section";
import { SystemPicker } from "../networks/SystemPicker";
import { GridEditor } from "./GridEditor";
import { NO_GRID, type StepProps } from "./plan";

const MOST_POINTS = 12;
const CURVES = [
  { key: "training_speakers", label: "Training speakers" },
  { key: "calibration_speakers", label: "Calibration speakers" },
  { key: "speech", label: "Seconds of speech" },
] as const;

export function MethodStep({ plan, change }: StepProps) {
  const preset = api.useQuery("get", "/api/studies/thesis-grid").data;
  const gridded = plan.grid.length > 0;
  const repeats = (key: "seeds" | "draws") => ({
    value: plan[key],
    onChange: (value: number) => change({ [key]: value }),
  });
  return (
    <Section
      title="4. Systems"
      description={
        plan.kind === "sessions"
          ? "Each is tested alone, and several are also tested fused."
          : "If you choose several, their scores are fused."
      }
    >
      <Stack>
        {plan.kind === "mismatch" && (
          <Radio.Group
            aria-label="Settings"
            value={gridded ? "grid" : "usual"}
            onChange={(value) =>
              change(value === "grid" ? { grid: preset ?? [], systems: ["thesis"] } : NO_GRID)
            }
          >
            <Stack gap="xs">
              <Radio value="usual" label="Systems with their usual settings" />
              <Radio
                value="grid"
                disabled={!preset}
                label="A grid of settings for the thesis system"
                description="Each row is one choice of sizes for the system called thesis, starting from 18 published rows. Rows are ranked on speakers set apart for development, never on the test speakers."
              />
            </Stack>
          </Radio.Group>
        )}
        {gridded ? (
          <GridEditor rows={plan.grid} onChange={(grid) => change({ grid })} />
        ) : (
          <SystemPicker value={plan.systems} onChange={(systems) => change({ systems })} />
        )}
        {plan.kind !== "sessions" && (
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <NumberField
              label="Seeds"
              description="How often to repeat a system that starts at random. Only thesis does."
              {...repeats("seeds")}
            />
            {plan.kind === "enough-data" && (
              <NumberField
                label="Draws"
                description="Random choices of speakers at each point"
                {...repeats("draws")}
              />
            )}
          </SimpleGrid>
        )}
        {plan.kind === "enough-data" &&
          CURVES.map(({ key, label }) => (
            <TagsInput
              key={key}
              label={`${label}: points of the curve`}
              description="Type numbers, or leave it empty to halve what there is, up to three times"
              splitChars={[" ", ";", ","]}
              maxTags={MOST_POINTS}
              value={plan[key].map(String)}
              onChange={(typed) => change({ [key]: typed.map(Number).filter((n) => n > 0) })}
            />
          ))}
      </Stack>
    </Section>
  );
}

import { Radio, SimpleGrid, Stack } from "@mantine/core";
import { Section } from "../components/Section";
import { ConditionPicker } from "../conditions/ConditionPicker";
import { type Plan, SIDES, type StepProps } from "./plan";

const SHARING: { value: Plan["sharing"]; label: string }[] = [
  { value: "unknown", label: "I do not know: find out from the exhibits" },
  { value: "shared", label: "Yes, they share one" },
  { value: "separate", label: "No, they share none" },
];

export function ConditionsStep({ plan, change, caseId }: StepProps & { caseId: string }) {
  return (
    <Section
      title="3. Conditions"
      description="The population must sound as the exhibits do. By default, what each exhibit went through is inferred from it, and simulated on the population. The exhibits themselves are never altered."
    >
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {SIDES.map(({ side, label }) => (
            <ConditionPicker
              key={side}
              label={`${label} condition`}
              value={plan[`${side}_condition_id`]}
              onChange={(id) => change({ [`${side}_condition_id`]: id })}
              caseId={caseId}
              exhibitId={plan[side][0]}
              populationId={plan.population_id || undefined}
            />
          ))}
        </SimpleGrid>
        <Radio.Group
          label="Did the questioned and known recordings come through one line, device or room?"
          description="That makes any two people sound alike. Where it stays in doubt, the ratio is the more cautious one."
          value={plan.sharing}
          onChange={(sharing) => change({ sharing: sharing as Plan["sharing"] })}
        >
          <Stack gap="xs" mt="xs">
            {SHARING.map((choice) => (
              <Radio key={choice.value} {...choice} />
            ))}
          </Stack>
        </Radio.Group>
      </Stack>
    </Section>
  );
}

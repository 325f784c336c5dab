import { Radio, SimpleGrid, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Section } from "../components/Section";
import { ConditionPicker } from "../conditions/ConditionPicker";
import { type SetupPlan, SIDES, type StepProps } from "./plan";

const SHARING: { value: SetupPlan["sharing"]; label: string }[] = [
  { value: "unknown", label: "I do not know: find out from the exhibits" },
  { value: "shared", label: "Yes, they share one" },
  { value: "separate", label: "No, they share none" },
];

interface Props extends StepProps {
  /** Both are absent for a method, which infers from example recordings. */
  caseId?: string;
  exhibitIds?: Record<"questioned" | "known", string | undefined>;
  children?: ReactNode;
}

export function ConditionsStep({ plan, change, caseId, exhibitIds, children }: Props) {
  return (
    <Section
      title="3. Conditions"
      description={
        caseId
          ? "The population must sound as the exhibits do. By default, what each exhibit went through is inferred from it, and simulated on the population. The exhibits themselves are never altered."
          : "The population must sound as the exhibits of such cases do. Infer that from example recordings through the same channels, such as test calls, or state it."
      }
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
              exhibitId={exhibitIds?.[side]}
              inferredFrom={caseId ? "exhibits" : "examples"}
              populationId={plan.population_id || undefined}
            />
          ))}
        </SimpleGrid>
        {children}
        <Radio.Group
          label={`${caseId ? "Did the" : "In such cases, do the"} questioned and known recordings come through one line, device or room?`}
          description="That makes any two people sound alike. Where it stays in doubt, the ratio is the more cautious one."
          value={plan.sharing}
          onChange={(sharing) => change({ sharing: sharing as SetupPlan["sharing"] })}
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

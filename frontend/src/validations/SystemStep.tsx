import { Section } from "../components/Section";
import { SystemPicker } from "../networks/SystemPicker";
import type { StepProps } from "./plan";

export function SystemStep({ plan, change }: StepProps) {
  return (
    <Section
      title="4. System"
      description="The default suits most cases. If you choose several, their scores are fused into one ratio."
    >
      <SystemPicker
        value={plan.systems}
        onChange={(systems) => change({ systems })}
        labels={plan.token_labels}
        onLabelsChange={(token_labels) => change({ token_labels })}
      />
    </Section>
  );
}

import {
  Button,
  Checkbox,
  Group,
  Radio,
  ScrollArea,
  SimpleGrid,
  Stack,
  Textarea,
} from "@mantine/core";
import { useState } from "react";
import { formatDuration } from "../components/format";
import { Section } from "../components/Section";
import type { StepProps } from "../validations/plan";
import type { Marking, Plan } from "./plan";

export function ExhibitStep({ plan, change, markings }: StepProps<Plan> & { markings: Marking[] }) {
  const questioned = markings.filter((each) => each.side === "questioned");
  const known = markings.filter((each) => each.side === "known");
  const [suspects, setSuspects] = useState(
    !questioned.some((each) => plan.known.includes(each.id)),
  );
  const choose = (side: "questioned" | "known") => (ids: string[]) => {
    const other = side === "known" ? "questioned" : "known";
    change({ [side]: ids, [other]: plan[other].filter((id) => !ids.includes(id)) });
  };
  return (
    <Section
      title="1. Recordings"
      description="Each pair is validated at its own amounts of speech, so a short recording costs the others nothing."
    >
      <Stack>
        {known.length > 0 && questioned.length > 1 && (
          <Checkbox
            label="Compare questioned voices with each other, with no suspect"
            checked={!suspects}
            onChange={() => {
              setSuspects(!suspects);
              change({ known: [] });
            }}
          />
        )}
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Choice
            label="Questioned"
            markings={questioned}
            value={plan.questioned}
            onChange={choose("questioned")}
          />
          <Choice
            label={suspects ? "Known" : "Other questioned voices to compare with"}
            markings={suspects ? known : questioned}
            value={plan.known}
            onChange={choose("known")}
          />
        </SimpleGrid>
        {plan.questioned.length > 1 && (
          <Radio.Group
            label="Several questioned recordings"
            value={plan.pooled ? "pooled" : "each"}
            onChange={(value) => change({ pooled: value === "pooled" })}
          >
            <Stack gap="xs" mt={6}>
              <Radio value="each" label="A likelihood ratio for each" />
              <Radio
                value="pooled"
                label="One ratio for all, assuming that one person speaks on them"
              />
            </Stack>
          </Radio.Group>
        )}
        {plan.questioned.length > 1 && plan.pooled && (
          <Textarea
            label="Grounds for assuming one speaker"
            description="Such as an agreed fact, or an instruction. The report prints them."
            required
            autosize
            minRows={2}
            maxLength={2000}
            value={plan.pooling_grounds}
            onChange={(event) => change({ pooling_grounds: event.currentTarget.value })}
          />
        )}
      </Stack>
    </Section>
  );
}

interface ChoiceProps {
  label: string;
  markings: Marking[];
  value: string[];
  onChange: (ids: string[]) => void;
}

function Choice({ markings, ...group }: ChoiceProps) {
  const ready = markings.filter((each) => each.not_ready === null).map((each) => each.id);
  return (
    <Checkbox.Group {...group}>
      <ScrollArea.Autosize mah={330} type="auto" mt={6}>
        <Stack gap="xs" p={2} style={{ overflowWrap: "anywhere" }}>
          {markings.map((each) => (
            <Checkbox
              key={each.id}
              value={each.id}
              label={<bdi>{each.exhibit.label}</bdi>}
              description={summary(each)}
              disabled={each.not_ready !== null && !group.value.includes(each.id)}
            />
          ))}
        </Stack>
      </ScrollArea.Autosize>
      {markings.length > 3 && (
        <Group gap="xs" mt="xs">
          <Button size="compact-xs" variant="default" onClick={() => group.onChange(ready)}>
            All
          </Button>
          <Button size="compact-xs" variant="default" onClick={() => group.onChange([])}>
            None
          </Button>
        </Group>
      )}
    </Checkbox.Group>
  );
}

function summary({ not_ready, marking, speaker, exhibit }: Marking): string {
  if (not_ready !== null || !marking) return not_ready ?? "";
  const speech = `${formatDuration(marking.net_speech_s)} of speech`;
  return [exhibit.reference, speaker, speech, exhibit.style].filter(Boolean).join(", ");
}

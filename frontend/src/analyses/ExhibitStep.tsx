import { Checkbox, Radio, SimpleGrid, Stack, Text, Textarea } from "@mantine/core";
import { formatDuration } from "../components/format";
import { Section } from "../components/Section";
import { type Exhibit, SIDES, type StepProps } from "./plan";

function summary({ not_ready, marking, style }: Exhibit): string {
  if (not_ready !== null || !marking) return not_ready ?? "";
  return [`${formatDuration(marking.net_speech_s)} of speech`, style].filter(Boolean).join(", ");
}

export function ExhibitStep({ plan, change, exhibits }: StepProps & { exhibits: Exhibit[] }) {
  return (
    <Section
      title="1. Recordings"
      description="The validation will use the same amounts of speech as these hold."
    >
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {SIDES.map(({ side, label }) => (
            <Checkbox.Group
              key={side}
              label={label}
              value={plan[side]}
              onChange={(ids) => change({ [side]: ids })}
            >
              <Stack gap="xs" mt={6} style={{ overflowWrap: "anywhere" }}>
                {exhibits
                  .filter((each) => each.side === side)
                  .map((each) => (
                    <Checkbox
                      key={each.id}
                      value={each.id}
                      label={<bdi>{each.name}</bdi>}
                      description={summary(each)}
                      disabled={each.not_ready !== null && !plan[side].includes(each.id)}
                    />
                  ))}
              </Stack>
            </Checkbox.Group>
          ))}
        </SimpleGrid>
        {plan.known.length > 1 && (
          <Text size="sm">
            The {plan.known.length} known recordings are combined. Each trial of the validation then
            does the same, so its test speakers need {plan.known.length + 1} sessions or more.
          </Text>
        )}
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

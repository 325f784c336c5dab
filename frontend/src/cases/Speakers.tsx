import { Button, Group, Stack, Text } from "@mantine/core";
import { api } from "../api/client";
import { Section } from "../components/Section";
import { PropositionPair } from "./PropositionPair";
import { RenameSpeaker } from "./RenameSpeaker";
import { roleOf } from "./speakerOptions";
import { useCase } from "./useCase";

/** Those beyond the two that the case was opened with. */
export function Speakers() {
  const { id: case_id, speakers, can_edit } = useCase();
  const remove = api.useMutation("delete", "/api/cases/{case_id}/speakers/{speaker_id}");
  const further = speakers.filter(
    (each) => each !== speakers.find(({ side }) => side === each.side),
  );
  if (further.length === 0) return null;
  return (
    <Section
      title="Further speakers"
      description="Each suspect has propositions of their own. Say who speaks in a recording under Exhibits."
    >
      <Stack>
        {further.map(({ id, name, side, control, propositions }) => (
          <Stack key={id} gap="xs">
            <Group gap="xs">
              <Text flex={1} style={{ overflowWrap: "anywhere" }}>
                <strong>
                  <bdi>{name}</bdi>
                </strong>{" "}
                ({roleOf({ side, control })})
              </Text>
              {can_edit && <RenameSpeaker id={id} name={name} side={side} />}
              {can_edit && (
                <Button
                  size="xs"
                  variant="default"
                  aria-label={`Remove ${name}`}
                  onClick={() => remove.mutate({ params: { path: { case_id, speaker_id: id } } })}
                >
                  Remove
                </Button>
              )}
            </Group>
            {propositions && <PropositionPair propositions={propositions} />}
          </Stack>
        ))}
      </Stack>
    </Section>
  );
}

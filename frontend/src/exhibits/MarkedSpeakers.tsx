import { Button, Group, Modal, NativeSelect, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";

import { api, type Schemas } from "../api/client";
import { RenameSpeaker } from "../cases/RenameSpeaker";
import { SpeakerForm } from "../cases/SpeakerForm";
import { NEW_SPEAKER, roleOf, speakerOptions } from "../cases/speakerOptions";
import { useCase } from "../cases/useCase";
import { ConfirmButton } from "../components/ConfirmButton";
import { formatDuration } from "../components/format";
import { type Exhibit, useExhibitAddress } from "./exhibit";
import { useProposals } from "./lanes/useProposals";
import { SecondVoiceNotice } from "./SecondVoice";

const SPEAKERS = "/api/cases/{case_id}/exhibits/{exhibit_id}/speakers";

/** Who speaks in an exhibit. Each of them has a marking. */
export function MarkedSpeakers({ exhibit }: { exhibit: Exhibit }) {
  const { path } = useExhibitAddress(exhibit.id);
  const add = api.useMutation("post", SPEAKERS, { meta: { inline: true } });
  const editable = useCase().can_edit;
  const { secondVoice } = useProposals();
  return (
    <Stack gap="xs">
      {exhibit.speakers.map((marked) => (
        <Marked key={marked.id} exhibit={exhibit} marked={marked}>
          {editable && marked === exhibit.speakers.at(-1) && (
            <SpeakerChoice
              exhibit={exhibit}
              label={`Add a speaker to ${exhibit.label}`}
              saving={add}
              onChoose={(speaker) => add.mutateAsync({ params: { path }, body: { speaker } })}
            />
          )}
        </Marked>
      ))}
      {exhibit.speakers.map((marked) => {
        const spans = secondVoice(marked);
        return (
          marked.marking &&
          exhibit.survey &&
          spans.length > 0 && (
            <SecondVoiceNotice
              key={marked.id}
              exhibitId={exhibit.id}
              markingId={marked.id}
              name={`The marking of ${marked.speaker}`}
              marking={marked.marking}
              spans={spans}
              rateHz={exhibit.survey.sample_rate_hz}
            />
          )
        );
      })}
    </Stack>
  );
}

interface MarkedProps {
  exhibit: Exhibit;
  marked: Schemas["MarkedSpeaker"];
  children: ReactNode;
}

function Marked({ exhibit, marked, children }: MarkedProps) {
  const { path, page } = useExhibitAddress(exhibit.id);
  const params = { path, query: { marking_id: marked.id } };
  const change = api.useMutation("put", SPEAKERS, { meta: { inline: true } });
  const remove = api.useMutation("delete", SPEAKERS);
  const editable = useCase().can_edit;
  const further = marked.id !== exhibit.id;
  return (
    <Group gap="xs">
      <Text size="sm">{further ? "Also:" : "Speaker:"}</Text>
      {editable ? (
        <>
          <SpeakerChoice
            exhibit={exhibit}
            label={`${further ? "Further speaker" : "Speaker"} in ${exhibit.label}`}
            value={marked.speaker_id}
            saving={change}
            onChoose={(speaker) => change.mutateAsync({ params, body: { speaker } })}
          />
          <RenameSpeaker id={marked.speaker_id} name={marked.speaker} side={marked.side} />
        </>
      ) : (
        <Text size="sm" fw={600}>
          <bdi>{marked.speaker}</bdi> ({roleOf(marked)})
        </Text>
      )}
      {further && (
        <Button
          size="xs"
          variant={marked.marking ? "default" : "filled"}
          component={Link}
          to={`${page}?marking=${marked.id}`}
        >
          {marked.marking
            ? `Open their ${formatDuration(marked.marking.net_speech_s)} of speech`
            : "Mark their speech"}
        </Button>
      )}
      {further && editable && (
        <ConfirmButton
          size="xs"
          title="Take this speaker out?"
          message={`Every version of the marking of ${marked.speaker} in ${exhibit.label} is erased.`}
          onConfirm={() => remove.mutate({ params })}
        >
          Take out
        </ConfirmButton>
      )}
      {children}
    </Group>
  );
}

interface ChoiceProps {
  exhibit: Exhibit;
  label: string;
  value?: string;
  saving: { isPending: boolean; error: unknown };
  onChoose: (speaker: Schemas["SpeakerChoice"]["speaker"]) => Promise<unknown>;
}

/** One of the case's speakers who is not in the exhibit yet, or somebody new. */
function SpeakerChoice({ exhibit, label, value = "", saving, onChoose }: ChoiceProps) {
  const [naming, setNaming] = useState(false);
  const others = useCase().speakers.filter(
    ({ id }) => id === value || !exhibit.speakers.some((each) => each.speaker_id === id),
  );
  // A refusal shows through `saving.error`.
  const choose: ChoiceProps["onChoose"] = (speaker) =>
    onChoose(speaker).then(
      () => setNaming(false),
      () => null,
    );
  return (
    <>
      <NativeSelect
        size="xs"
        maw={260}
        aria-label={label}
        value={value}
        disabled={saving.isPending}
        error={!naming && saving.error instanceof Error && saving.error.message}
        data={speakerOptions(others, value ? undefined : "Add a speaker…")}
        onChange={({ target }) =>
          target.value === NEW_SPEAKER ? setNaming(true) : void choose(target.value)
        }
      />
      <Modal opened={naming} onClose={() => setNaming(false)} title="A new speaker">
        <SpeakerForm
          initial={{ name: "", side: exhibit.side, control: false }}
          withSide
          saving={saving}
          onSave={(speaker) => void choose(speaker)}
          onCancel={() => setNaming(false)}
        />
      </Modal>
    </>
  );
}

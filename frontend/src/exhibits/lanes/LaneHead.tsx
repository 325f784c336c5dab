import { ActionIcon, Anchor, Button, Group, Menu, Modal, NativeSelect, Text } from "@mantine/core";
import { IconCheck, IconDots, IconPlayerPlay } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";

import { NEW_SPEAKER, roleOf, speakerOptions } from "../../cases/speakerOptions";
import { SpeakerForm } from "../../cases/SpeakerForm";
import { useCase } from "../../cases/useCase";
import { ConfirmButton } from "../../components/ConfirmButton";
import { formatDuration } from "../../components/format";
import { useExhibitAddress } from "../exhibit";
import { colourOf, ROW } from "./Tracks";
import type { Lane, LanesState } from "./useLanes";

interface Props {
  lanes: LanesState;
  lane: Lane;
}

/** One proposed speaker: hearing them, naming them, and merging or splitting them. */
export function LaneHead({ lanes, lane }: Props) {
  const { page } = useExhibitAddress(lanes.exhibit.id);
  const marked = lanes.exhibit.speakers.find(({ id }) => id === lane.marking_id);
  return (
    <Group role="group" aria-label={`Speaker ${lane.number}`} h={ROW} gap={6} wrap="nowrap">
      <Button
        data-tool
        size="xs"
        px={8}
        flex="none"
        color={colourOf(lane.number)}
        aria-label={`Hear speaker ${lane.number}`}
        title="Play a few typical seconds"
        leftSection={<IconPlayerPlay size={14} aria-hidden />}
        onClick={() => lanes.playback.play(lane.typical)}
      >
        {lane.number}
      </Button>
      <Text size="xs" w={64} flex="none">
        {formatDuration(lane.speech_s)}
      </Text>
      {marked ? (
        <Text size="sm" flex={1} lineClamp={2} lh={1.2} style={{ overflowWrap: "anywhere" }}>
          {!lane.changed && <IconCheck size={14} aria-hidden />}{" "}
          {lane.changed ? "Changed: " : "Confirmed: "}
          <Anchor component={Link} to={`${page}?marking=${marked.id}`} inherit underline="always">
            <bdi>{marked.speaker}</bdi>
          </Anchor>{" "}
          ({roleOf(marked)})
        </Text>
      ) : lanes.editable ? (
        <Naming lanes={lanes} lane={lane} />
      ) : (
        <Text size="sm" flex={1}>
          Not named
        </Text>
      )}
      {lanes.editable && <Reshaping lanes={lanes} lane={lane} />}
    </Group>
  );
}

function Naming({ lanes, lane }: Props) {
  const { exhibit, free } = lanes;
  const { speakers } = useCase();
  const [picked, pick] = useState<string | null>(null);
  const [naming, setNaming] = useState(false);
  const chosen = picked ?? exhibit.speakers.find((each) => !each.marking)?.speaker_id ?? "";
  const earlier = exhibit.speakers.find((each) => each.speaker_id === chosen);
  const base_version = earlier?.marking_version ?? 0;
  const confirm = () =>
    lanes.confirm([{ lane: lane.number, speaker: chosen, base_version }], () => pick(null));
  const button = { size: "xs", px: 10, flex: "none", disabled: !chosen || !free };
  return (
    <>
      <NativeSelect
        size="xs"
        flex={1}
        aria-label={`Who is speaker ${lane.number}?`}
        value={chosen}
        data={speakerOptions(speakers, chosen ? undefined : "Who is this?")}
        onChange={({ target }) =>
          target.value === NEW_SPEAKER ? setNaming(true) : pick(target.value)
        }
      />
      {base_version ? (
        <ConfirmButton
          {...button}
          title="Replace their marking?"
          message={`${earlier?.speaker} is marked in this exhibit already. These turns become version ${base_version + 1} of that marking, and the earlier versions are kept.`}
          onConfirm={confirm}
        >
          Confirm
        </ConfirmButton>
      ) : (
        <Button {...button} onClick={confirm}>
          Confirm
        </Button>
      )}
      <Modal
        opened={naming}
        onClose={() => setNaming(false)}
        title={`Name and confirm speaker ${lane.number}`}
      >
        <SpeakerForm
          initial={{ name: "", side: exhibit.side, control: !!exhibit.marking }}
          withSide
          saving={{ isPending: !free, error: lanes.error }}
          onSave={(speaker) => lanes.confirm([{ lane: lane.number, speaker, base_version: 0 }])}
          onCancel={() => setNaming(false)}
        />
      </Modal>
    </>
  );
}

function Reshaping({ lanes, lane }: Props) {
  const others = lanes.proposal.lanes.filter((each) => each !== lane);
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <ActionIcon variant="default" size={30} aria-label={`More for speaker ${lane.number}`}>
          <IconDots size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => lanes.playback.play(lane.turns)}>Play all their turns</Menu.Item>
        <Menu.Item
          disabled={!lanes.free}
          onClick={() => lanes.correct({ kind: "split", lane: lane.number })}
        >
          Split: these are two people
        </Menu.Item>
        {others.map(({ number }) => (
          <Menu.Item
            key={number}
            disabled={!lanes.free}
            onClick={() => lanes.correct({ kind: "merge", lane: lane.number, into: number })}
          >
            Merge into speaker {number}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

import { Button, Group, NativeSelect, Text } from "@mantine/core";
import {
  IconArrowBackUp,
  IconChevronLeft,
  IconChevronRight,
  IconZoomIn,
  IconZoomOut,
} from "@tabler/icons-react";

import { formatTime } from "../../recordings/time";
import { PlayTools } from "../PlayTools";
import { Tool } from "../Tool";
import type { LaneCommands } from "./commands";
import type { LanesState } from "./useLanes";

const COUNTS = Array.from({ length: 20 }, (_, n) => ({
  value: String(n + 1),
  label: `${n + 1} speaker${n ? "s" : ""}`,
}));

interface Props {
  lanes: LanesState;
  commands: LaneCommands;
}

export function ProposalTools({ lanes, commands }: Props) {
  const { playing } = lanes.playback;
  const { uncertain, lanes: speakers } = lanes.proposal;
  return (
    <Group justify="space-between" gap="xs">
      <Group gap="xs">
        <PlayTools commands={commands} playing={playing} />
        <Tool command={commands.uncertain}>Least certain ({uncertain.length})</Tool>
      </Group>
      <Group gap="xs">
        {lanes.editable && (
          <>
            <NativeSelect
              size="xs"
              aria-label="Number of speakers"
              data={COUNTS}
              value={String(speakers.length)}
              onChange={({ target }) =>
                lanes.free && lanes.correct({ kind: "count", speakers: Number(target.value) })
              }
            />
            <Tool command={commands.again}>Propose the rest again</Tool>
            <Tool command={commands.undo} icon={IconArrowBackUp} />
          </>
        )}
        <Button.Group>
          <Tool command={commands.back} icon={IconChevronLeft} />
          <Tool command={commands.zoomIn} icon={IconZoomIn} />
          <Tool command={commands.zoomOut} icon={IconZoomOut} />
          <Tool command={commands.on} icon={IconChevronRight} />
        </Button.Group>
      </Group>
    </Group>
  );
}

export function SelectionTools({ lanes, commands }: Props) {
  const { selection, proposal } = lanes;
  return (
    <Group justify="space-between" gap="xs">
      <Text size="sm" aria-live="polite">
        {selection
          ? `${formatTime(selection.start_s, 1)} to ${formatTime(selection.end_s, 1)}${selection.lane ? `, speaker ${selection.lane}` : ""}`
          : "Nothing is selected."}
      </Text>
      {lanes.editable && (
        <Group gap="xs" role="group" aria-label="Give the selection to">
          <Text size="sm">It belongs to</Text>
          {proposal.lanes.map(({ number }, place) => (
            <Tool key={number} command={commands.give[place]!}>
              {proposal.lanes.length > 6 ? number : `Speaker ${number}`}
            </Tool>
          ))}
          <Tool command={commands.newSpeaker}>A new speaker</Tool>
          <Tool command={commands.nobody}>Nobody</Tool>
        </Group>
      )}
    </Group>
  );
}

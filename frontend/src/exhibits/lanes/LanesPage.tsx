import { Alert, Box, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useRef } from "react";
import { useParams, useSearchParams } from "react-router";

import { api, type Schemas } from "../../api/client";
import { ErrorAlert } from "../../components/ErrorAlert";
import { formatDuration } from "../../components/format";
import { Loaded } from "../../components/Loaded";
import { Notes } from "../../notes/Notes";
import { totalS } from "../editor/regions";
import { type Exhibit, useExhibitAddress } from "../exhibit";
import { ExhibitTitle } from "../ExhibitTitle";
import { keyHandlers } from "../keys";
import { commandsOf } from "./commands";
import { LaneHead } from "./LaneHead";
import { ProposalTools, SelectionTools } from "./LaneTools";
import { HEAD, ROW, Tracks } from "./Tracks";
import { LANES, type LanesState, type Proposal, useLanes } from "./useLanes";

export default function LanesPage() {
  const { path } = useExhibitAddress(useParams().exhibitId ?? "");
  const channel = Number(useSearchParams()[0].get("channel")) || 1;
  const exhibit = api.useQuery("get", "/api/cases/{case_id}/exhibits/{exhibit_id}", {
    params: { path },
  });
  const proposal = api.useQuery("get", LANES, { params: { path, query: { channel } } });
  return (
    <Loaded query={exhibit}>
      {(own) => (
        <Loaded query={proposal}>
          {(fetched) =>
            own.survey && (
              <Lanes
                key={`${own.id} ${channel}`}
                exhibit={own}
                inspection={own.survey}
                fetched={fetched}
              />
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  exhibit: Exhibit;
  inspection: Schemas["Inspection"];
  fetched: Proposal;
}

function Lanes({ exhibit, inspection, fetched }: Props) {
  const lanes = useLanes(exhibit, inspection, fetched);
  const commands = commandsOf(lanes);
  const surface = useRef<HTMLDivElement>(null);
  const { ref: measured, width } = useElementSize();
  const { proposal } = lanes;
  return (
    <Stack>
      <Paper
        component="section"
        withBorder
        p={{ base: "xs", sm: "md" }}
        style={{ scrollMarginBlock: "64px 8px", overflowX: "auto" }}
      >
        <Stack gap="xs" miw={720} {...keyHandlers(commands.all, surface)}>
          <div>
            <ExhibitTitle exhibit={exhibit}>
              who speaks when{!inspection.only_channel && ` on channel ${proposal.channel}`}
            </ExhibitTitle>
            <Text size="sm" role="status">
              {status(lanes)}
            </Text>
          </div>
          <ErrorAlert error={lanes.error} />
          <ProposalTools lanes={lanes} commands={commands} />
          <Group gap="xs" wrap="nowrap" align="start">
            <Box w={420} flex="none" pt={HEAD}>
              {proposal.lanes.map((lane) => (
                <LaneHead key={lane.number} lanes={lanes} lane={lane} />
              ))}
              <Group h={ROW}>
                <Text size="xs">
                  Left out: {formatDuration(totalS(proposal.overlaps))} overlapped (light),{" "}
                  {formatDuration(totalS(proposal.doubtful))} doubtful (dark)
                </Text>
              </Group>
            </Box>
            <Box ref={measured} flex={1} miw={0}>
              <Tracks lanes={lanes} surface={surface} width={Math.floor(width)} />
            </Box>
          </Group>
          <SelectionTools lanes={lanes} commands={commands} />
          <Changed lanes={lanes} />
          <Text id="lanes-hint" size="xs" c="dimmed">
            Click a turn to hear it, or drag over several. ↓ plays the next turn, and U the least
            certain, which are underlined.
            {lanes.editable &&
              " A speaker’s number gives them the selection, and Delete leaves it out. Corrections are kept at once. Only a speaker whom you confirm is marked."}
          </Text>
        </Stack>
      </Paper>
      <Notes
        exhibitId={exhibit.id}
        now={() => lanes.playback.transport.positionS ?? lanes.selection?.start_s ?? 0}
        onPlay={lanes.visit}
        durationS={inspection.duration_s}
      />
    </Stack>
  );
}

/** Turns can pass between two confirmed speakers, so their markings are renewed together. */
function Changed({ lanes }: { lanes: LanesState }) {
  const changed = lanes.proposal.lanes.flatMap(({ number, marking_id, changed }) => {
    const marked = lanes.exhibit.speakers.find(({ id }) => id === marking_id);
    return changed && marked
      ? { lane: number, speaker: marked.speaker_id, base_version: marked.marking_version }
      : [];
  });
  if (!changed.length) return null;
  return (
    <Alert color="yellow" bg="yellow.0" role="note" p="xs">
      <Group justify="space-between">
        <Text size="sm" flex="1 1 20rem">
          Turns have changed since they were confirmed, and the markings still hold the old ones.
          Confirming again replaces each with a new version, without any edits made in the editor.
        </Text>
        {lanes.editable && (
          <Button size="xs" disabled={!lanes.free} onClick={() => lanes.confirm(changed)}>
            Confirm the changes
          </Button>
        )}
      </Group>
    </Alert>
  );
}

function status({ proposal, lastChange }: LanesState): string {
  if (lastChange && lastChange.kind !== "undo" && proposal.reproposed_s) {
    return `The rest was proposed again, which moved ${formatDuration(proposal.reproposed_s)} of speech.`;
  }
  if (lastChange?.kind === "again") return "The rest was proposed again, and nothing moved.";
  return "These turns were proposed from this exhibit alone. Listen to a speaker, check their turns, and confirm who they are.";
}

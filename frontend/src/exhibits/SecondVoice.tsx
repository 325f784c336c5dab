import { Alert, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { IconAlertTriangle, IconPlayerPlay } from "@tabler/icons-react";
import { type ReactNode } from "react";
import { Link } from "react-router";

import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDuration } from "../components/format";
import { useKept } from "../kept/store";
import { formatTime } from "../recordings/time";
import { usePlayback } from "../recordings/usePlayback";
import { byStart, lengthS, totalS } from "./editor/regions";
import { useExhibitAddress } from "./exhibit";
import type { Region } from "./plugins";

const MOST_LISTED = 8;

interface Finding {
  exhibitId: string;
  markingId: string;
  name: string;
  marking: Schemas["MarkingSummary"];
  spans: Region[];
}

/** Where another voice was heard in a marking, and the two ways on: mend it, or give a reason. */
export function SecondVoice(
  props: Finding & { onPlay: (span: Region) => void; children: ReactNode },
) {
  const { name, marking, spans, onPlay, children } = props;
  const longest = [...spans].sort((a, b) => lengthS(b) - lengthS(a)).slice(0, MOST_LISTED);
  const editable = useCase().can_edit;
  return (
    <Alert
      role="note"
      color="yellow"
      bg="yellow.0"
      p="xs"
      icon={<IconAlertTriangle size={18} aria-hidden />}
    >
      <Stack gap={6}>
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          <strong>
            <bdi>{name}</bdi> may hold a second voice,
          </strong>{" "}
          for about {formatDuration(totalS(spans))}.{" "}
          {marking.one_voice ? (
            <>
              It is taken as one person’s speech: <bdi>{marking.one_voice}</bdi>
            </>
          ) : (
            "Listen, and leave out whoever is not meant. That may be either of the two."
          )}
        </Text>
        <Group gap={6}>
          {longest.sort(byStart).map((span) => (
            <Button
              key={span.start_s}
              size="compact-xs"
              variant="default"
              leftSection={<IconPlayerPlay size={12} aria-hidden />}
              onClick={() => onPlay(span)}
            >
              {formatTime(span.start_s, 1)}–{formatTime(span.end_s, 1)}
            </Button>
          ))}
          {spans.length > MOST_LISTED && (
            <Text size="xs">and {spans.length - MOST_LISTED} shorter</Text>
          )}
          {children}
        </Group>
        {editable && marking.second_voice.length > 0 && !marking.one_voice && <Reason {...props} />}
      </Stack>
    </Alert>
  );
}

/** The same away from the editor, with a player of its own. */
export function SecondVoiceNotice({ rateHz, ...finding }: Finding & { rateHz: number }) {
  const { url, page } = useExhibitAddress(finding.exhibitId);
  const playback = usePlayback(`${url}/audio?channel=${finding.marking.channel}`, rateHz, 0);
  return (
    <SecondVoice {...finding} onPlay={(span) => playback.play([span])}>
      {playback.playing && (
        <Button size="compact-xs" variant="default" onClick={playback.stop}>
          Stop
        </Button>
      )}
      <Button
        size="compact-xs"
        variant="default"
        component={Link}
        to={`${page}?marking=${finding.markingId}`}
      >
        Show in the editor
      </Button>
      <ErrorAlert error={playback.error} />
    </SecondVoice>
  );
}

function Reason({ exhibitId, markingId, marking }: Finding) {
  const { path } = useExhibitAddress(exhibitId);
  const [reason, setReason] = useKept(`one voice ${markingId} ${marking.version}`, "");
  const state = api.useMutation(
    "post",
    "/api/cases/{case_id}/exhibits/{exhibit_id}/markings/{version}/one-voice",
    { meta: { inline: true } },
  );
  const params = { path: { ...path, version: marking.version }, query: { marking_id: markingId } };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        state.mutate({ params, body: { reason } });
      }}
    >
      <Group gap="xs" align="end">
        <TextInput
          size="xs"
          flex="1 1 20rem"
          maw={640}
          label="Or say why it is all one person. The report prints this."
          maxLength={2000}
          value={reason}
          onChange={(event) => setReason(event.currentTarget.value)}
        />
        <Button
          type="submit"
          size="xs"
          variant="default"
          disabled={!reason.trim()}
          loading={state.isPending}
        >
          Save the reason
        </Button>
      </Group>
      <ErrorAlert error={state.error} />
    </form>
  );
}

import { Badge, Group, Paper, Slider, Stack, Text } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { type ReactNode, useState } from "react";

import { api } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDuration } from "../components/format";
import { Notes } from "../notes/Notes";
import { formatTime } from "../recordings/time";
import { usePlayback } from "../recordings/usePlayback";
import { elapsedS, region, timeAfter, totalS, within } from "./editor/regions";
import { type Marking, useExhibitAddress } from "./exhibit";

const LEVEL_DBFS = -26;
const MOST_GAIN_DB = 40;
const BACK_S = 3;

/** One marking's speech at a standard level, which remembers where it was. */
export function useMarkedSpeech(marked: Marking) {
  const { path, url } = useExhibitAddress(marked.exhibit.id);
  const { channel, version, quality } = marked.marking!;
  const query = api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits/{exhibit_id}/markings/{version}",
    { params: { path: { ...path, version }, query: { marking_id: marked.id } } },
  );
  const speech = query.data?.speech ?? [];
  const gainDb = Math.min(MOST_GAIN_DB, LEVEL_DBFS - quality.level_dbfs);
  // Two speakers of one channel still need a player each.
  const source = `${url}/audio?channel=${channel}#${marked.id}`;
  const playback = usePlayback(source, marked.exhibit.survey!.sample_rate_hz, gainDb);
  const [reached, reach] = useState({ source, timeS: 0 });
  const restingS = reached.source === source ? reached.timeS : 0;
  const now = () => playback.transport.positionS ?? restingS;
  const rest = (timeS: number) => reach({ source, timeS });
  useInterval(() => playback.playing && rest(now()), 100, { autoInvoke: true });
  return {
    marked,
    speech,
    gainDb,
    now,
    timeS: restingS,
    playing: playback.playing,
    error: query.error ?? playback.error,
    earlier: () => timeAfter(speech, elapsedS(speech, now()) - BACK_S),
    play: (fromS = now()) => {
      const later = within(speech, region(fromS, Infinity));
      rest(fromS);
      playback.play(totalS(later) > 0.3 ? later : speech);
    },
    pause: () => {
      rest(now());
      playback.stop();
    },
  };
}

interface Props {
  side: ReturnType<typeof useMarkedSpeech>;
  current: boolean;
  onHear: (fromS: number) => void;
  children: ReactNode;
}

export function ListeningSide({ side, current, onHear, children }: Props) {
  const { marked, speech, gainDb, timeS } = side;
  return (
    <Stack miw={0}>
      <Paper
        role="group"
        aria-label={`${marked.speaker}, in ${marked.exhibit.label}`}
        withBorder
        p="md"
        style={current ? { outline: "2px solid var(--mantine-color-blue-7)" } : undefined}
      >
        <Stack gap="xs">
          {children}
          <Slider
            thumbLabel="Position in the marked speech"
            label={null}
            max={totalS(speech) || 1}
            step={0.5}
            value={elapsedS(speech, timeS)}
            onChange={(value) => onHear(timeAfter(speech, value))}
          />
          <Group justify="space-between" gap="xs" mih={24}>
            <Text size="sm" style={{ fontVariantNumeric: "tabular-nums" }}>
              At {formatTime(timeS, 1)} in the file. {formatDuration(totalS(speech))} marked, played
              with a gain of {String(Math.round(gainDb)).replace("-", "−")} dB.
            </Text>
            {current && <Badge role="status">{side.playing ? "Playing" : "Paused"}</Badge>}
          </Group>
          <ErrorAlert error={side.error} />
        </Stack>
      </Paper>
      <Notes
        key={marked.exhibit.id}
        exhibitId={marked.exhibit.id}
        durationS={marked.exhibit.survey!.duration_s}
        now={side.now}
        onPlay={(span) => onHear(span.start_s)}
      />
    </Stack>
  );
}

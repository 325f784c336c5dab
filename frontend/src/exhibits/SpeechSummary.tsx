import { Button, Group, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";

import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { formatDuration } from "../components/format";
import { Player } from "../recordings/Player";
import { QualityFacts } from "../recordings/QualityFacts";
import { ChannelChoice } from "./ChannelChoice";
import { type Exhibit, useExhibitAddress } from "./exhibit";
import { ProposalLink } from "./lanes/ProposalLink";
import { useProposals } from "./lanes/useProposals";
import { Warnings } from "./Warnings";

/** What a card shows once the exhibit is read: its quality, a player, and the step to take. */
export function SpeechSummary({
  exhibit,
  inspection,
}: {
  exhibit: Exhibit;
  inspection: Schemas["Inspection"];
}) {
  const { path, url, page } = useExhibitAddress(exhibit.id);
  const editable = useCase().can_edit;
  const confirm = api.useMutation("post", "/api/cases/{case_id}/exhibits/{exhibit_id}/confirm");
  const [heard, setHeard] = useState(inspection.only_channel ?? 1);
  const { marking } = exhibit;
  const channel = marking?.channel ?? heard;
  const quality = marking?.quality ?? inspection.quality[channel - 1]!;
  const choosing = !marking && !inspection.only_channel;
  const several = (useProposals().of(exhibit.id, channel)?.speakers ?? 0) > 1;
  const asking = editable && !marking && quality.net_speech_s > 0;
  return (
    <>
      <Warnings warnings={inspection.warnings} />
      <QualityFacts
        quality={quality}
        codec={inspection.codec}
        sampleRateHz={inspection.sample_rate_hz}
      />
      {marking && (
        <Text size="sm">
          These figures and the player are for the {formatDuration(marking.marked_s)}{" "}
          {marking.proposed ? "proposed by the software, and confirmed" : "marked"}
          {inspection.channels > 1 && ` on channel ${channel}`} by <bdi>{marking.made_by}</bdi>{" "}
          (version {marking.version},{" "}
          {marking.checked_by ? `checked by ${marking.checked_by}` : "not checked by a colleague"}).
        </Text>
      )}
      {asking ? (
        <Text size="sm" fw={600}>
          {choosing
            ? `The channels differ. Listen to each, and choose one. Who speaks on channel ${channel}?`
            : "Listen: who speaks in this recording?"}
        </Text>
      ) : (
        exhibit.not_ready && <Text size="sm">{exhibit.not_ready}</Text>
      )}
      {quality.net_speech_s > 0 && <ProposalLink exhibit={exhibit} channel={channel} />}
      <Group gap="xs">
        {choosing && (
          <ChannelChoice channels={inspection.channels} value={heard} onChange={setHeard} />
        )}
        {marking && !exhibit.not_ready ? (
          <Player
            key={marking.version}
            src={`${url}/marked-audio?v=${marking.version}`}
            label={`Listen to the marked speech of ${exhibit.label}`}
          />
        ) : (
          <Player src={`${url}/audio?channel=${channel}`} label={`Listen to ${exhibit.label}`} />
        )}
        {asking && (
          <Button
            variant={several ? "default" : "filled"}
            loading={confirm.isPending}
            onClick={() => confirm.mutate({ params: { path }, body: { channel } })}
          >
            Only the speaker of interest
          </Button>
        )}
        <Button
          component={Link}
          to={marking ? page : `${page}?channel=${channel}`}
          variant="default"
        >
          {asking
            ? "Others too: mark the speech"
            : editable
              ? "Open the editor"
              : "Look and listen"}
        </Button>
      </Group>
    </>
  );
}

import {
  Anchor,
  Button,
  Group,
  List,
  Modal,
  Stack,
  Table,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { type SyntheticEvent, useState } from "react";
import { Link } from "react-router";

import { api, type Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PagedTable } from "../components/PagedTable";
import { Section } from "../components/Section";
import { usePaging } from "../components/usePaging";
import { about } from "./usePopulation";
import { counted } from "./words";

export function Withdrawals({ populationId }: { populationId: string }) {
  const [typed, setTyped] = useState("");
  const [speaker, setSpeaker] = useState<string | null>(null);
  const review = (event: SyntheticEvent) => {
    event.preventDefault();
    setSpeaker(typed.trim() || null);
  };
  const done = () => {
    setSpeaker(null);
    setTyped("");
  };
  return (
    <Stack>
      <Section
        title="Withdraw a speaker"
        description="For example when they take back their consent. Their audio and its measurements are erased, and no new work can use them. Results that exist already do not change."
      >
        <form onSubmit={review}>
          <Group align="flex-end" gap="xs">
            <TextInput
              label="Speaker"
              required
              maxLength={200}
              value={typed}
              onChange={(event) => setTyped(event.currentTarget.value)}
            />
            <Button type="submit" variant="default">
              Review
            </Button>
          </Group>
        </form>
      </Section>
      <Modal
        opened={speaker !== null}
        onClose={() => setSpeaker(null)}
        title="Withdraw this speaker?"
        size="lg"
      >
        {speaker !== null && (
          <Confirmation populationId={populationId} speaker={speaker} onDone={done} />
        )}
      </Modal>
      <History populationId={populationId} />
    </Stack>
  );
}

function Confirmation(props: { populationId: string; speaker: string; onDone: () => void }) {
  const { populationId, speaker, onDone } = props;
  const [reason, setReason] = useState("");
  const params = about(populationId);
  const footprint = api.useQuery("get", "/api/populations/{population_id}/footprint", {
    params: { ...params, query: { speaker } },
  });
  const withdraw = api.useMutation("post", "/api/populations/{population_id}/withdrawals", {
    meta: { inline: true },
  });
  return (
    <Loaded query={footprint}>
      {({ recordings, copies, originals, uses, other_populations }) =>
        recordings === 0 ? (
          <Text size="sm">
            This population has no speaker “<bdi>{speaker}</bdi>”. Write the name as it stands under
            Speakers.
          </Text>
        ) : (
          <Stack gap="sm">
            <Text size="sm">
              This erases {counted(recordings, "recording")} of speaker <bdi>{speaker}</bdi>, and
              cannot be undone.
              {copies.length > 0 &&
                ` It also erases their copies under other names: ${copies.join(", ")}.`}
              {originals.length > 0 && ` ${stillHeard(originals)}`}
              {other_populations.length > 0 &&
                ` The same files stay in ${other_populations.join(", ")} until the speaker is withdrawn there too.`}
            </Text>
            <div>
              <Text size="sm" fw={600}>
                Used by
              </Text>
              <Uses uses={uses} />
            </div>
            <Textarea
              label="Reason"
              maxLength={2000}
              value={reason}
              onChange={(event) => setReason(event.currentTarget.value)}
            />
            <ErrorAlert error={withdraw.error} />
            <Button
              color="red"
              ml="auto"
              loading={withdraw.isPending}
              onClick={() =>
                withdraw.mutate({ params, body: { speaker, reason } }, { onSuccess: onDone })
              }
            >
              Withdraw and erase
            </Button>
          </Stack>
        )
      }
    </Loaded>
  );
}

function stillHeard(originals: string[]): string {
  return `Some of their audio stays in other speakers’ recordings, which theirs were copied from: ${originals.join(", ")}.`;
}

function Uses({ uses }: { uses: Schemas["Use"][] }) {
  if (uses.length === 0) return <Text size="sm">No analysis or study</Text>;
  return (
    <List size="sm">
      {uses.map(({ title, by, link }, place) => (
        <List.Item key={place}>
          {link ? (
            <Anchor component={Link} to={link} size="sm">
              {title}
            </Anchor>
          ) : (
            title
          )}
          {by && `, by ${by}`}
        </List.Item>
      ))}
    </List>
  );
}

function History({ populationId }: { populationId: string }) {
  const paging = usePaging(10);
  const query = api.useQuery("get", "/api/populations/{population_id}/withdrawals", {
    params: { ...about(populationId), query: paging.query },
  });
  return (
    <Loaded query={query}>
      {({ items, total }) =>
        total > 0 && (
          <PagedTable
            paging={paging}
            total={total}
            label="Withdrawn speakers"
            minWidth={720}
            head={["Speaker", "Withdrawn", "Audio", "Used by"]}
          >
            {items.map((each) => (
              <Table.Tr key={each.id} style={{ verticalAlign: "top" }}>
                <Table.Th scope="row" fw={600}>
                  <bdi>{each.speaker}</bdi>
                </Table.Th>
                <Table.Td>
                  {formatDateTime(each.at)}, by <bdi>{each.by}</bdi>
                  <Text size="xs" c="dimmed">
                    {each.reason}
                  </Text>
                </Table.Td>
                <Table.Td>
                  {counted(each.recordings, "recording")} withdrawn
                  {each.copies.length > 0 &&
                    `, with ${counted(each.copies.length, "copied recording")}`}
                  . {each.originals.length > 0 && `${stillHeard(each.originals)} `}
                  {each.files_kept === 0
                    ? each.originals.length === 0 && "All files are erased."
                    : `Still stored: ${counted(each.files_kept, "file")}, in ${each.other_populations.join(", ") || "a case or an unfinished import"}.`}
                </Table.Td>
                <Table.Td>
                  <Uses uses={each.uses} />
                </Table.Td>
              </Table.Tr>
            ))}
          </PagedTable>
        )
      }
    </Loaded>
  );
}

import { Button, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";

import { api, type Schemas } from "../api/client";
import { useUser } from "../api/session";
import { useCase } from "../cases/useCase";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { useKept } from "../kept/store";
import { formatTime, parseTime } from "../recordings/time";

const NOTES = "/api/cases/{case_id}/exhibits/{exhibit_id}/notes";
const PLAYED_S = 4;

interface Props {
  exhibitId: string;
  durationS: number;
  /** Where the listener is in the recording. */
  now: () => number;
  onPlay: (span: Schemas["Region"]) => void;
}

export function Notes({ exhibitId, durationS, now, onPlay }: Props) {
  const { id: case_id, can_edit } = useCase();
  const path = { case_id, exhibit_id: exhibitId };
  const notes = api.useQuery("get", NOTES, { params: { path } });
  const remove = api.useMutation("delete", `${NOTES}/{note_id}`);
  const me = useUser().id;
  return (
    <Section
      title="Notes"
      description="They stay with the exhibit, and go into its bundle. No report prints them."
    >
      <Stack gap="xs">
        <Loaded query={notes}>
          {(all) =>
            all.map(({ id, time_s, text, author, created_at }) => (
              <Group key={id} gap="xs" wrap="nowrap" align="start">
                <Button
                  size="compact-sm"
                  variant="default"
                  flex="none"
                  title="Play from here"
                  onClick={() =>
                    onPlay({ start_s: time_s, end_s: Math.min(durationS, time_s + PLAYED_S) })
                  }
                >
                  {formatTime(time_s, 1)}
                </Button>
                <Text
                  size="sm"
                  flex={1}
                  style={{ overflowWrap: "anywhere", whiteSpace: "pre-wrap" }}
                >
                  <bdi>{text}</bdi>{" "}
                  <Text span size="xs" c="dimmed">
                    <bdi>{author.name}</bdi>, {formatDateTime(created_at)}
                  </Text>
                </Text>
                {can_edit && author.id === me && (
                  <ConfirmButton
                    size="compact-xs"
                    flex="none"
                    title="Remove this note?"
                    message={text}
                    onConfirm={() => remove.mutate({ params: { path: { ...path, note_id: id } } })}
                  >
                    Remove
                  </ConfirmButton>
                )}
              </Group>
            ))
          }
        </Loaded>
        {can_edit ? (
          <NewNote path={path} now={now} />
        ) : (
          !notes.data?.length && <Text size="sm">There are none.</Text>
        )}
      </Stack>
    </Section>
  );
}

/** Its time is where the listener was when they began to type, unless they give another. */
function NewNote({
  path,
  now,
}: {
  path: { case_id: string; exhibit_id: string };
  now: () => number;
}) {
  const empty = { time: "", text: "" };
  const [{ time, text }, setDraft] = useKept(`note ${path.exhibit_id}`, empty);
  const add = api.useMutation("post", NOTES, { meta: { inline: true } });
  const time_s = parseTime(time);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (time_s !== null)
          add.mutate(
            { params: { path }, body: { time_s, text } },
            { onSuccess: () => setDraft(empty) },
          );
      }}
    >
      <Group gap="xs" align="start">
        <Textarea
          size="xs"
          flex="1 1 12rem"
          autosize
          maxLength={2000}
          aria-label="New note"
          placeholder="What you hear"
          readOnly={add.isPending}
          value={text}
          onChange={({ target }) =>
            setDraft({ time: time || formatTime(now(), 1), text: target.value })
          }
        />
        <TextInput
          size="xs"
          w={90}
          aria-label="Time of the note"
          placeholder="Time"
          value={time}
          error={time && time_s === null && "Like 1:05.2"}
          onChange={({ target }) => setDraft({ time: target.value, text })}
        />
        <Button
          type="submit"
          size="xs"
          variant="default"
          disabled={!text.trim() || time_s === null}
          loading={add.isPending}
        >
          Add note
        </Button>
      </Group>
      <ErrorAlert error={add.error} />
    </form>
  );
}

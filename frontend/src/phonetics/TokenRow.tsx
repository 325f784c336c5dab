import { Button, Group, Loader, Table, Text } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";

import { lengthS } from "../exhibits/editor/regions";
import type { EditorContext, Token } from "../exhibits/plugins";
import { formatTime } from "../recordings/time";
import { TRACK_INK, trackPath, useFormants } from "./formants";
import { milliseconds } from "./rules";

const SKETCH = { width: 96, height: 44, lowHz: 600, highHz: 3900 };

function Sketch({ editor, token }: { editor: EditorContext; token: Token }) {
  const { data, isError } = useFormants(editor, token, true);
  if (isError) return "Could not be tracked";
  if (!data) return <Loader size="xs" />;
  if (data.length === 0) return "No speech detected: not measured";
  const { width, height, lowHz, highHz } = SKETCH;
  const x = (timeS: number) => (width * (timeS - token.start_s)) / lengthS(token);
  const y = (hz: number) => (height * (highHz - hz)) / (highHz - lowHz);
  const [start, end] = [data[0]!.formants_hz, data.at(-1)!.formants_hz];
  return (
    <Group gap="xs" wrap="nowrap">
      <svg aria-hidden width={width} height={height} style={{ background: "#f1f3f5" }}>
        <path d={trackPath(data, x, y)} fill="none" stroke={TRACK_INK} strokeWidth={1.5} />
      </svg>
      <Text size="xs" c="dimmed" style={{ whiteSpace: "nowrap" }}>
        F3 {start[2]} → {end[2]} Hz
        <br />
        F2 {start[1]} → {end[1]} Hz
      </Text>
    </Group>
  );
}

interface Props {
  editor: EditorContext;
  token: Token;
  /** Why it would not be measured, rejected or not. */
  fault: string | null;
  withTracks: boolean;
}

export function TokenRow({ editor, token, fault, withTracks }: Props) {
  const { start_s, end_s, rejected } = token;
  const name = `${token.label} at ${formatTime(start_s, 2)}`;
  const verb = rejected ? "Keep" : "Reject";
  const selected = start_s === editor.selection.start_s && end_s === editor.selection.end_s;
  const toggle = () =>
    editor.setTokens(
      editor.tokens.map((each) => (each === token ? { ...each, rejected: !rejected } : each)),
    );
  const button = { size: "compact-sm", variant: "default" };
  return (
    <Table.Tr bg={selected ? "gray.0" : undefined} aria-current={selected}>
      <Table.Th scope="row" fw={400}>
        {formatTime(start_s, 2)}
        <Text size="xs" c="dimmed">
          {milliseconds(lengthS(token))}
        </Text>
      </Table.Th>
      <Table.Td fw={rejected ? 600 : undefined}>
        {rejected ? "Rejected" : (fault ?? "Kept")}
      </Table.Td>
      <Table.Td>
        <Group gap="xs" wrap="nowrap">
          <Button
            {...button}
            aria-label={`Listen to ${name}`}
            leftSection={<IconPlayerPlay size={14} />}
            onClick={() => editor.play(start_s, end_s)}
          >
            Listen
          </Button>
          <Button
            {...button}
            aria-label={`Show ${name}`}
            onClick={() => editor.show(start_s, end_s)}
          >
            Show
          </Button>
          {!editor.readOnly && (
            <Button {...button} w={68} aria-label={`${verb} ${name}`} onClick={toggle}>
              {verb}
            </Button>
          )}
        </Group>
      </Table.Td>
      {withTracks && <Table.Td>{!fault && <Sketch editor={editor} token={token} />}</Table.Td>}
    </Table.Tr>
  );
}

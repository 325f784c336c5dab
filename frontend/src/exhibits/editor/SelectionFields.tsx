import { Group, Text, TextInput } from "@mantine/core";
import { useState } from "react";

import { formatTime, parseTime } from "../../recordings/time";
import { lengthS, region } from "./regions";
import type { EditorState } from "./useEditor";

export function SelectionFields({ editor }: { editor: EditorState }) {
  const { start_s: startS, end_s: endS } = editor.selection;
  const choose = (fromS: number, toS: number) => {
    editor.select(fromS, toS);
    editor.reveal(region(editor.inside(fromS), editor.inside(toS)));
  };
  const selectedS = lengthS(editor.selection);
  return (
    <Group gap={6}>
      <Text size="xs">Selection</Text>
      <TimeField
        label="Selection start"
        timeS={startS}
        onChange={(s) => choose(s, Math.max(s, endS))}
      />
      <Text size="xs">to</Text>
      <TimeField
        label="Selection end"
        timeS={endS}
        onChange={(s) => choose(Math.min(s, startS), s)}
      />
      <Text size="xs" c="dimmed">
        {selectedS >= 1 ? `${selectedS.toFixed(2)} s` : `${Math.round(1000 * selectedS)} ms`}
      </Text>
    </Group>
  );
}

interface Props {
  label: string;
  timeS: number;
  onChange: (timeS: number) => void;
}

function TimeField({ label, timeS, onChange }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const parsed = typed === null ? null : parseTime(typed);
  const finish = () => {
    if (parsed !== null) onChange(parsed);
    setTyped(null);
  };
  return (
    <TextInput
      size="xs"
      w={96}
      aria-label={label}
      title="Seconds, or minutes:seconds"
      error={typed !== null && parsed === null}
      value={typed ?? formatTime(timeS)}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={finish}
      onKeyDown={(event) => event.key === "Enter" && finish()}
    />
  );
}

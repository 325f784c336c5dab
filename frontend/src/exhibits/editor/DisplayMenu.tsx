import { Button, NativeSelect, Popover, Stack } from "@mantine/core";

import type { EditorState } from "./useEditor";

const TOPS_HZ = [2000, 4000, 5000, 8000, 12000, 16000];

export function DisplayMenu({
  editor: { display, setDisplay, inspection },
}: {
  editor: EditorState;
}) {
  const highestHz = Math.floor(Math.min(24000, inspection.sample_rate_hz / 2));
  const choice = (
    name: keyof typeof display,
    values: number[],
    words: (value: number) => string,
  ) => ({
    size: "xs",
    value: String(display[name]),
    data: values.map((value) => ({ value: String(value), label: words(value) })),
    onChange: (event: { target: { value: string } }) =>
      setDisplay({ ...display, [name]: Number(event.target.value) }),
  });
  const topsHz = [...TOPS_HZ.filter((hertz) => hertz < highestHz), highestHz];
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus width={260}>
      <Popover.Target>
        <Button size="xs" variant="default">
          Display and volume
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <NativeSelect
            label="Spectrogram"
            {...choice("windowMs", [3, 5, 30], (ms) =>
              ms > 10 ? `Narrowband, ${ms} ms: harmonics` : `Wideband, ${ms} ms: formants`,
            )}
          />
          <NativeSelect
            label="Highest frequency"
            {...choice("maxFrequencyHz", topsHz, (hertz) => `${hertz} Hz`)}
          />
          <NativeSelect
            label="Dynamic range"
            description="More shows fainter sounds."
            {...choice("rangeDb", [30, 40, 50, 60, 70, 80], (db) => `${db} dB`)}
          />
          <NativeSelect
            label="Playback volume"
            description="For listening only."
            {...choice("gainDb", [0, 6, 12, 18, 24, 30], (db) =>
              db ? `${db} dB louder` : "As recorded",
            )}
          />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

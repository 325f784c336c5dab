import { NativeSelect, SegmentedControl } from "@mantine/core";

interface Props {
  channels: number;
  value: number;
  onChange: (channel: number) => void;
}

export function ChannelChoice({ channels, value, onChange }: Props) {
  if (channels < 2) return null;
  const data = Array.from({ length: channels }, (_, n) => ({
    value: String(n + 1),
    label: `Channel ${n + 1}`,
  }));
  const common = { "aria-label": "Channel", size: "xs", data, value: String(value) };
  return channels > 3 ? (
    <NativeSelect {...common} onChange={(event) => onChange(Number(event.target.value))} />
  ) : (
    <SegmentedControl {...common} color="blue" onChange={(chosen) => onChange(Number(chosen))} />
  );
}

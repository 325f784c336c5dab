import { SimpleGrid, Text } from "@mantine/core";

import type { Schemas } from "../api/client";
import { formatDuration } from "../components/format";

type Quality = Schemas["Quality"];

function noise(snrDb: number | null): [string, string] {
  if (snrDb === null) return ["Unknown", "no speech, or no pauses to measure"];
  const words = snrDb < 10 ? "very noisy" : snrDb < 20 ? "noisy" : "little noise";
  return [`${Math.round(snrDb)} dB`, words];
}

function bandwidth(hertz: number): [string, string] {
  if (!hertz) return ["None", "no sound"];
  const words =
    hertz < 3000 ? "narrower than a telephone" : hertz < 4500 ? "telephone band" : "wideband";
  return [`${(hertz / 1000).toFixed(1)} kHz`, words];
}

function clipping(share: number): [string, string] {
  if (!share) return ["None", "no overloaded peaks"];
  return [
    share < 0.001 ? "Under 0.1%" : `${(100 * share).toFixed(1)}%`,
    "of samples are overloaded",
  ];
}

interface Props {
  quality: Quality;
  codec?: string;
  sampleRateHz?: number;
}

export function QualityFacts({ quality, codec, sampleRateHz }: Props) {
  const facts = [
    ["Net speech", formatDuration(quality.net_speech_s), "without the pauses"],
    ["Signal to noise", ...noise(quality.snr_db)],
    ["Bandwidth", ...bandwidth(quality.bandwidth_hz)],
    ["Clipping", ...clipping(quality.clipping)],
  ];
  if (codec) facts.push(["Codec", codec, sampleRateHz ? `at ${sampleRateHz / 1000} kHz` : ""]);
  return (
    <SimpleGrid component="dl" m={0} minColWidth={140} spacing="md" verticalSpacing="xs">
      {facts.map(([label, value, words]) => (
        <div key={label}>
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" m={0} fw={600}>
            {value}
          </Text>
          <Text component="dd" m={0} size="xs" c="dimmed">
            {words}
          </Text>
        </div>
      ))}
    </SimpleGrid>
  );
}

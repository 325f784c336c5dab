import { Button } from "@mantine/core";
import {
  IconPlayerPlay,
  IconPlayerStop,
  IconPlayerTrackNext,
  IconPlayerTrackPrev,
} from "@tabler/icons-react";
import type { ComponentProps, ReactNode } from "react";

import { Tool } from "./Tool";

interface Props {
  commands: Record<"play" | "previous" | "next", ComponentProps<typeof Tool>["command"]>;
  playing: boolean;
  children?: ReactNode;
}

export function PlayTools({ commands, playing, children }: Props) {
  return (
    <Button.Group>
      <Tool command={commands.play} icon={playing ? IconPlayerStop : IconPlayerPlay} w={80}>
        {playing ? "Stop" : "Play"}
      </Tool>
      {children}
      <Tool command={commands.previous} icon={IconPlayerTrackPrev} />
      <Tool command={commands.next} icon={IconPlayerTrackNext} />
    </Button.Group>
  );
}

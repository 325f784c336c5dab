import { Button, Group } from "@mantine/core";
import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconArrowsHorizontal,
  IconZoomIn,
  IconZoomInArea,
  IconZoomOut,
} from "@tabler/icons-react";

import { ChannelChoice } from "../ChannelChoice";
import { PlayTools } from "../PlayTools";
import { Tool } from "../Tool";
import type { Commands } from "./commands";
import { DisplayMenu } from "./DisplayMenu";
import { KeyHelp } from "./KeyHelp";
import { lengthS } from "./regions";
import { SelectionFields } from "./SelectionFields";
import type { EditorState } from "./useEditor";

interface Props {
  editor: EditorState;
  commands: Commands;
}

export function ListeningTools({ editor, commands }: Props) {
  const { playing } = editor.playback;
  return (
    <Group justify="space-between" gap="xs">
      <Group gap="xs">
        <PlayTools commands={commands} playing={playing}>
          <Tool command={commands.playMarked}>Play marked</Tool>
        </PlayTools>
        <ChannelChoice
          channels={editor.inspection.channels}
          value={editor.channel}
          onChange={editor.listenTo}
        />
      </Group>
      <Group gap="xs">
        <Button.Group>
          <Tool command={commands.zoomIn} icon={IconZoomIn} />
          <Tool command={commands.zoomOut} icon={IconZoomOut} />
          <Tool command={commands.zoomTo} icon={IconZoomInArea} />
          <Tool command={commands.zoomAll} icon={IconArrowsHorizontal} />
        </Button.Group>
        <DisplayMenu editor={editor} />
        <KeyHelp commands={commands} readOnly={editor.readOnly} />
      </Group>
    </Group>
  );
}

export function MarkingTools({ editor, commands }: Props) {
  return (
    <Group justify="space-between" gap="xs">
      <SelectionFields editor={editor} />
      {!editor.readOnly && (
        <Group gap="xs">
          <Button.Group>
            <Tool command={commands.speech}>Speaker of interest</Tool>
            <Tool command={commands.noise}>Noise only</Tool>
            <Tool command={commands.clear}>Unmark</Tool>
          </Button.Group>
          <Tool command={commands.accept}>
            {lengthS(editor.selection) ? "Mark detected in selection" : "Mark all detected"}
          </Tool>
          <Button.Group>
            <Tool command={commands.undo} icon={IconArrowBackUp} />
            <Tool command={commands.redo} icon={IconArrowForwardUp} />
          </Button.Group>
        </Group>
      )}
    </Group>
  );
}

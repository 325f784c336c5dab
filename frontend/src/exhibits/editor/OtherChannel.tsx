import { Alert, Button, Group, Text } from "@mantine/core";

import type { EditorState } from "./useEditor";

export function OtherChannel({ editor }: { editor: EditorState }) {
  return (
    <Alert color="gray" role="note" py={6}>
      <Group justify="space-between" gap="xs">
        <Text size="sm">
          You are listening to channel {editor.channel}. The marking stays on channel{" "}
          {editor.draft.channel}, where you can edit it.
        </Text>
        {editor.mayEdit && (
          <Button
            size="compact-sm"
            variant="default"
            onClick={() => editor.moveMarking(editor.channel)}
          >
            Move the marking to channel {editor.channel}
          </Button>
        )}
      </Group>
    </Alert>
  );
}

import { ActionIcon, Group } from "@mantine/core";
import { IconArrowUp, IconTrash } from "@tabler/icons-react";

interface Props {
  form: {
    reorderListItem: (path: string, move: { from: number; to: number }) => void;
    removeListItem: (path: string, place: number) => void;
  };
  /** The form's list, and the place in it. */
  list: string;
  place: number;
  what: string;
  only?: boolean;
}

export function ListButtons({ form, list, place, what, only }: Props) {
  return (
    <Group gap={4} wrap="nowrap">
      <ActionIcon
        variant="default"
        size="input-sm"
        aria-label={`Move ${what} up`}
        disabled={place === 0}
        onClick={() => form.reorderListItem(list, { from: place, to: place - 1 })}
      >
        <IconArrowUp size={16} />
      </ActionIcon>
      <ActionIcon
        variant="default"
        size="input-sm"
        aria-label={`Remove ${what}`}
        disabled={only}
        onClick={() => form.removeListItem(list, place)}
      >
        <IconTrash size={16} />
      </ActionIcon>
    </Group>
  );
}

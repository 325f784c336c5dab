import { Button } from "@mantine/core";

export function StartAfresh({ onClick }: { onClick?: () => void }) {
  return (
    <Button
      variant="subtle"
      size="compact-sm"
      w="fit-content"
      disabled={!onClick}
      onClick={onClick}
    >
      Reset these choices
    </Button>
  );
}

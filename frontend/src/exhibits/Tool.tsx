import { Button, type ButtonProps } from "@mantine/core";
import type { TablerIcon } from "@tabler/icons-react";

import { type Command, keyLabel } from "./keys";

/** An idle tool keeps its focus and its tooltip, which a disabled button would lose. */
export function Tool({
  command,
  icon: Icon,
  children,
  ...rest
}: { command: Command; icon?: TablerIcon } & ButtonProps) {
  const picture = Icon && <Icon size={16} aria-hidden />;
  return (
    <Button
      size="xs"
      px={10}
      variant="default"
      data-tool
      title={command.keys[0] ? `${command.label} (${keyLabel(command.keys[0])})` : command.label}
      aria-label={children ? undefined : command.label}
      aria-disabled={!command.run}
      data-disabled={!command.run || undefined}
      leftSection={children && picture}
      onClick={command.run || undefined}
      {...rest}
    >
      {children ?? picture}
    </Button>
  );
}

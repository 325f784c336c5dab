/** Commands that a key and a button share. */

import type { KeyboardEvent, MouseEvent, RefObject } from "react";

export interface Command {
  label: string;
  keys: string[];
  /** False while there is nothing for it to do. */
  run: (() => void) | false;
  edits?: boolean;
}

/** For an element around a surface and its tools. After a click on a tool, the keys still work. */
export function keyHandlers(commands: Command[], surface: RefObject<HTMLElement | null>) {
  return {
    onKeyDown: (event: KeyboardEvent) => {
      const [target, name] = [event.target as HTMLElement, keyName(event)];
      const onTool = target.matches("[data-tool]") && name !== "Space" && name !== "Enter";
      const command = commands.find((each) => each.keys.includes(name));
      if (!command || !(onTool || target === surface.current)) return;
      event.preventDefault();
      if (command.run) command.run();
    },
    onClick: (event: MouseEvent) => {
      const tool = (event.target as HTMLElement).closest("[data-tool], [role=radiogroup]");
      if (tool && event.detail && event.currentTarget.contains(tool))
        setTimeout(() => surface.current?.focus({ preventScroll: true }));
    },
  };
}

/** A key as the table names it. Command counts as Ctrl, and a sign may need Shift to be typed. */
function keyName(event: KeyboardEvent): string {
  const single = event.key.length === 1;
  const key = event.key === " " ? "Space" : single ? event.key.toUpperCase() : event.key;
  const shifted = event.shiftKey && /^[A-Z]/.test(key);
  const held = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    shifted && "Shift",
  ];
  return [...held.filter(Boolean), key].join("+");
}

const ARROWS: Record<string, string> = { Left: "←", Right: "→", Up: "↑", Down: "↓" };

export function keyLabel(key: string): string {
  return key.replace(/Arrow(\w+)/, (_, direction: string) => ARROWS[direction]!);
}

/** What the keys and the buttons of the lanes do. */

import type { Schemas } from "../../api/client";
import { region } from "../editor/regions";
import type { Command } from "../keys";
import type { LanesState } from "./useLanes";

export type LaneCommands = ReturnType<typeof commandsOf>;

export function commandsOf(lanes: LanesState) {
  const { proposal, selection, turns, playback, free, view, visit } = lanes;
  const durationS = lanes.inspection.duration_s;
  const command = (label: string, keys: string[], run: Command["run"]): Command => ({
    label,
    keys,
    run,
  });
  const startS = selection?.start_s ?? -1;
  const place = proposal.uncertain.findIndex(
    (each) => each.start_s === startS && each.end_s === selection?.end_s,
  );
  const giving = (to: Schemas["Move"]["to"]) =>
    free &&
    !!selection &&
    (() =>
      lanes.correct(
        { kind: "move", start_s: selection.start_s, end_s: selection.end_s, to },
        (now) =>
          // Whoever works through the least certain turns hears the next at once.
          place < 0
            ? lanes.select({ ...selection, lane: typeof to === "number" ? to : null })
            : visit(now.uncertain[place] ?? now.uncertain[0]),
      ));
  const tools = {
    play: command(
      "Play the selection, or all; stop",
      ["Space"],
      playback.playing
        ? playback.stop
        : () => playback.play([selection ?? region(view.startS, durationS)]),
    ),
    previous: command("Play the previous turn", ["ArrowUp", "ArrowLeft"], () =>
      visit(turns.filter((each) => each.start_s < startS).at(-1) ?? turns[0]),
    ),
    next: command("Play the next turn", ["ArrowDown", "ArrowRight"], () =>
      visit(turns.find((each) => each.start_s > startS) ?? turns.at(-1)),
    ),
    uncertain: command(
      "Play the least certain turn, and then the next",
      ["U"],
      proposal.uncertain.length > 0 &&
        (() => visit(proposal.uncertain[place + 1] ?? proposal.uncertain[0])),
    ),
    newSpeaker: command("Give the selection to a new speaker", ["N"], giving("new")),
    nobody: command("Leave the selection out", ["Delete", "Backspace"], giving("nobody")),
    again: command(
      "Propose again all that you have not settled",
      ["P"],
      free && (() => lanes.correct({ kind: "again" })),
    ),
    undo: command(
      "Undo",
      ["Ctrl+Z"],
      free && proposal.can_undo && (() => lanes.correct({ kind: "undo" })),
    ),
    none: command("Select nothing", ["Escape"], () => visit(undefined)),
    zoomIn: command("Zoom in", ["+", "="], () => lanes.zoom(0.5, 0.5)),
    zoomOut: command(
      "Zoom out",
      ["-"],
      view.endS - view.startS < durationS && (() => lanes.zoom(2, 0.5)),
    ),
    back: command("Scroll back", ["PageUp"], view.startS > 0 && (() => lanes.scroll(-0.9))),
    on: command("Scroll on", ["PageDown"], view.endS < durationS && (() => lanes.scroll(0.9))),
  };
  const give = proposal.lanes.map(({ number }) =>
    command(
      `Give the selection to speaker ${number}`,
      number < 10 ? [String(number)] : [],
      giving(number),
    ),
  );
  return { ...tools, give, all: [...Object.values(tools), ...give] };
}

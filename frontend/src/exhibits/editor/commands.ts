/** What the keys and the buttons do. The help lists this same table. */

import type { Command } from "../keys";
import type { Region } from "../plugins";
import { type Kind, marked } from "./draft";
import { lengthS, region, regionAt, within } from "./regions";
import type { EditorState } from "./useEditor";

export type Commands = ReturnType<typeof commandsOf>;

export function commandsOf(editor: EditorState) {
  const { draft, selection, view, playback, durationS, select } = editor;
  const { start_s: startS, end_s: endS } = selection;
  const spanS = view.endS - view.startS;
  const selected = endS > startS;
  const hereS = () => playback.transport.positionS;
  const middle = ((startS + endS) / 2 - view.startS) / spanS;
  const anchor = middle >= 0 && middle <= 1 ? middle : 0.5;

  const command = (label: string, keys: string[], run: Command["run"]): Command => ({
    label,
    keys,
    run,
  });
  const editing = (label: string, keys: string[], run: Command["run"]): Command => ({
    label,
    keys,
    run: !editor.readOnly && run,
    edits: true,
  });
  const mark = (kind: Kind | null) =>
    selected && (() => editor.edit(marked(draft, kind, [selection])));
  const stop = () => {
    if (!selected) select(hereS() ?? startS);
    playback.stop();
  };
  const playFromCursor = () => playback.play([region(startS < durationS ? startS : 0, durationS)]);
  const playMarked = () => {
    const later = within(draft.speech, region(startS, durationS));
    playback.play(later.length ? later : draft.speech);
  };
  const visit = (next: Region | undefined) => {
    if (!next) return;
    select(next.start_s, next.end_s);
    editor.reveal(next);
    playback.play([next]);
  };
  const adjust = (fromS: number, toS: number, watchedS: number) => () => {
    select(fromS, toS);
    editor.reveal(region(editor.inside(watchedS), editor.inside(watchedS)));
  };
  const moveTo = (timeS: number) => adjust(timeS, timeS, timeS);
  const stepS = spanS / 200;
  const endAt = (timeS: number) => adjust(startS, Math.max(startS, timeS), timeS);
  const startAt = (timeS: number) => adjust(Math.min(endS, timeS), endS, timeS);

  return {
    play: command(
      "Play the selection, or from the cursor; stop",
      ["Space"],
      playback.playing ? stop : selected ? () => playback.play([selection]) : playFromCursor,
    ),
    playMarked: command(
      "Play only the marked speech",
      ["M"],
      draft.speech.length > 0 && playMarked,
    ),
    next: command("Select and play the next region", ["ArrowDown"], () =>
      visit(editor.stops.find((each) => (selected ? each.start_s > startS : each.end_s > startS))),
    ),
    previous: command("Select and play the previous region", ["ArrowUp"], () =>
      visit(editor.stops.filter((each) => each.start_s < startS).at(-1)),
    ),
    speech: editing("Mark the selection as the speaker of interest", ["S"], mark("speech")),
    noise: editing("Mark the selection as noise only", ["N"], mark("noise")),
    clear: editing("Unmark the selection", ["Delete", "Backspace"], mark(null)),
    accept: editing(
      "Mark the detected speech, in the selection if there is one",
      ["D"],
      editor.proposed.length > 0 &&
        (() => {
          const stretches = selected ? within(editor.proposed, selection) : editor.proposed;
          editor.edit(marked(draft, "speech", stretches));
        }),
    ),
    undo: editing("Undo", ["Ctrl+Z"], editor.undo),
    redo: editing("Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], editor.redo),
    left: command("Move the cursor back", ["ArrowLeft"], moveTo(startS - (selected ? 0 : stepS))),
    right: command("Move the cursor on", ["ArrowRight"], moveTo(endS + (selected ? 0 : stepS))),
    endLater: command("Move the selection’s end on", ["Shift+ArrowRight"], endAt(endS + stepS)),
    endEarlier: command("Move the selection’s end back", ["Shift+ArrowLeft"], endAt(endS - stepS)),
    startLater: command("Move its start on", ["Ctrl+ArrowRight"], startAt(startS + stepS)),
    startEarlier: command("Move its start back", ["Ctrl+ArrowLeft"], startAt(startS - stepS)),
    from: command("While playing, start the selection here", ["I"], () =>
      select(hereS() ?? startS),
    ),
    to: command("While playing, end the selection here", ["O"], () =>
      select(startS, hereS() ?? endS),
    ),
    here: command("Select the region at the cursor", ["Enter"], () => {
      const found = regionAt(editor.stops, startS + lengthS(selection) / 2);
      if (found) select(found.start_s, found.end_s);
    }),
    all: command("Select everything", ["Ctrl+A"], () => select(0, durationS)),
    none: command("Select nothing", ["Escape"], () => select(startS)),
    zoomIn: command("Zoom in", ["+", "="], () => editor.zoom(0.5, anchor)),
    zoomOut: command("Zoom out", ["-"], spanS < durationS && (() => editor.zoom(2, anchor))),
    zoomTo: command("Zoom to the selection", ["Z"], selected && (() => editor.zoomTo(selection))),
    zoomAll: command("Show the whole recording", ["0"], () => editor.zoomTo(region(0, durationS))),
    pageBack: command("Scroll back", ["PageUp"], () => editor.scroll(-0.9)),
    pageOn: command("Scroll on", ["PageDown"], () => editor.scroll(0.9)),
    home: command("Go to the start", ["Home"], moveTo(0)),
    end: command("Go to the end", ["End"], moveTo(durationS)),
  };
}

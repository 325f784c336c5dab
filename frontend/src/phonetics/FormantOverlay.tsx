import { lengthS, region } from "../exhibits/editor/regions";
import type { EditorContext, Token } from "../exhibits/plugins";
import { TRACK_INK, trackPath, useFormants, useFormantsShown, WIDEST_VIEW_S } from "./formants";
import { ruleFor, tokenKey, useRules } from "./rules";

const TILE_S = 2;
const MOST_TRACKS = 60;

function scales({ view, width, height, maxFrequencyHz }: EditorContext) {
  return {
    x: (timeS: number) => (width * (timeS - view.startS)) / (view.endS - view.startS),
    y: (hz: number) => height * (1 - hz / maxFrequencyHz),
  };
}

function Dots({ editor, tile }: { editor: EditorContext; tile: number }) {
  const { data = [] } = useFormants(editor, region(tile * TILE_S, (tile + 1) * TILE_S), false);
  const { x, y } = scales(editor);
  const dots = data.flatMap((each) =>
    each.formants_hz.map((hz) => `M${x(each.time_s)},${y(hz)}h0`),
  );
  const size = editor.view.endS - editor.view.startS > 3 ? 2 : 4;
  return <path d={dots.join("")} stroke="#e8590c" strokeWidth={size} />;
}

function Track({ editor, token }: { editor: EditorContext; token: Token }) {
  const { data } = useFormants(editor, token, true);
  const { x, y } = scales(editor);
  if (!data?.length) return null;
  const path = trackPath(data, x, y);
  return (
    <g
      role="img"
      aria-label={`F2 and F3 of ${token.rejected ? "rejected " : ""}${token.label}`}
      strokeDasharray={token.rejected ? "2 7" : undefined}
    >
      <path d={path} stroke="white" strokeWidth={6} />
      <path d={path} stroke={token.rejected ? "#495057" : TRACK_INK} strokeWidth={2.5} />
    </g>
  );
}

/** Dots for F1 to F3 of all speech, and lines for what the formants system measures in a token. */
export default function FormantOverlay(editor: EditorContext) {
  const { view, selection, width, height } = editor;
  const rules = useRules().data;
  const [shown] = useFormantsShown();
  if (!rules || !shown || view.endS - view.startS > WIDEST_VIEW_S) return null;

  const first = Math.max(0, Math.floor(view.startS / TILE_S));
  const tiles = Array.from({ length: Math.ceil(view.endS / TILE_S) - first }, (_, n) => first + n);
  const tracked = editor.tokens.filter((token) => {
    if (token.end_s < view.startS || token.start_s > view.endS || lengthS(token) > TILE_S) {
      return false;
    }
    const system = ruleFor(rules, token.label)?.system;
    const selected = token.start_s === selection.start_s && token.end_s === selection.end_s;
    return system ? system === "formants" : selected;
  });
  return (
    <svg width={width} height={height} fill="none" strokeLinecap="round" strokeLinejoin="round">
      {tiles.map((tile) => (
        <Dots key={tile} editor={editor} tile={tile} />
      ))}
      {tracked.slice(0, MOST_TRACKS).map((token) => (
        <Track key={tokenKey(token)} editor={editor} token={token} />
      ))}
    </svg>
  );
}

/**
 * How a higher feature adds to the editor: a file `editorPlugin.tsx` in its folder, whose default
 * export is an EditorPlugin. Its components may be lazy.
 */

import type { ComponentType } from "react";

import type { Schemas } from "../api/client";
import type { View } from "../recordings/time";

export type Region = Schemas["Region"];
export type Token = Schemas["Token"];

export interface EditorContext {
  caseId: string;
  exhibitId: string;
  channel: number;
  /** The spectrogram runs from `view.startS` to `view.endS`, and from 0 up to `maxFrequencyHz`. */
  view: View;
  maxFrequencyHz: number;
  /** The spectrogram's size in CSS pixels. */
  width: number;
  height: number;
  /** The marking as it stands, saved or not. */
  speech: Region[];
  tokens: Token[];
  /** What is selected. A bare cursor has no length. */
  selection: Region;
  readOnly: boolean;
  /** One step that can be undone. It is stored when the marking is saved. */
  setTokens: (tokens: Token[]) => void;
  /** Select a stretch and zoom to it. */
  show: (startS: number, endS: number) => void;
  play: (startS: number, endS: number) => void;
}

export interface EditorPlugin {
  /** Laid exactly over the spectrogram. Pointer events pass through it. */
  Overlay?: ComponentType<EditorContext>;
  /** Placed under the editor. */
  Panel?: ComponentType<EditorContext>;
}

export const plugins = Object.values(
  import.meta.glob<EditorPlugin>("../*/editorPlugin.tsx", { eager: true, import: "default" }),
);

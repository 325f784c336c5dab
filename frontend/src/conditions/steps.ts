import type { Schemas } from "../api/client";

export type Condition = Schemas["ConditionOut"];
export type Step = Condition["steps"][number];
export type SoundKind = Schemas["SoundOut"]["kind"];

export const MAX_STEPS = 24;

/** Where a condition is being worked on. Without a case it is the laboratory's. */
export interface Place {
  caseId?: string;
  exhibitId?: string;
  populationId?: string;
}

export const inCase = (caseId?: string) => ({ query: { case_id: caseId } });

export const SCOPES = { case: "This case", laboratory: "Laboratory", preset: "Preset" } as const;

/** Each kind of step, in the order that sound usually meets them, as it is first added. */
export const KINDS: { [Kind in Step["kind"]]: { title: string; fresh: Step & { kind: Kind } } } = {
  room: {
    title: "Room",
    fresh: {
      kind: "room",
      size_m: [4, 3, 2.5],
      speaker_m: [1.4, 1.3, 1.2],
      microphone_m: [2.3, 1.6, 0.8],
      walls: "plasterboard",
      floor: "thin_carpet",
      ceiling: "acoustic_tiles",
      size_spread: 0,
      position_spread_m: 0,
    },
  },
  response: { title: "Measured room response", fresh: { kind: "response", files: [] } },
  resample: { title: "Sampling rate", fresh: { kind: "resample", sample_rate_hz: 8000 } },
  bandpass: {
    title: "Band-pass filter",
    fresh: { kind: "bandpass", low_hz: 300, high_hz: 3400, order: 4 },
  },
  codec: { title: "Codec", fresh: { kind: "codec", codec: "alaw" } },
  level: { title: "Speech level", fresh: { kind: "level", level_dbfs: -26, spread_db: 0 } },
  noise: {
    title: "Noise",
    fresh: { kind: "noise", source: "pink", snr_db: 15, spread_db: 0, basis: "measured" },
  },
  duration: { title: "Duration", fresh: { kind: "duration", duration_s: 60, of: "speech" } },
  inferred: {
    title: "Inferred from the exhibits",
    fresh: {
      kind: "inferred",
      room: "unknown",
      shortest_reverberation_s: 0.15,
      longest_reverberation_s: 1.3,
      gain_control: "unknown",
      noise_suppression: "unknown",
      earlier_codec: "unknown",
    },
  },
};

export interface FieldsProps<Kind extends Step["kind"]> {
  step: Step & { kind: Kind };
  set: (changes: Partial<Omit<Step & { kind: Kind }, "kind">>) => void;
}

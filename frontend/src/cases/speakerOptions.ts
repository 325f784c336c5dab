import type { Schemas } from "../api/client";

export const NEW_SPEAKER = "new";
const GROUPS = { questioned: "Questioned", known: "Known", control: "Controls" };

/** For a select: some of the case's speakers by their role, and then somebody new. */
export function speakerOptions(speakers: Schemas["SpeakerOut"][], prompt?: string) {
  const groups = Object.entries(GROUPS).map(([role, group]) => ({
    group,
    items: speakers
      .filter((each) => roleOf(each) === role)
      .map(({ id, name }) => ({ value: id, label: name })),
  }));
  return [
    ...(prompt ? [{ value: "", label: prompt }] : []),
    ...groups.filter(({ items }) => items.length),
    { value: NEW_SPEAKER, label: "Somebody new…" },
  ];
}

export function roleOf({ side, control }: Pick<Schemas["SpeakerOut"], "side" | "control">) {
  return control ? "control" : side;
}

import type { Schemas } from "../api/client";
import { Counts } from "../components/BeforeStart";

export function SetupCounts({ preview }: { preview: Schemas["SetupPreview"] | undefined }) {
  if (!preview?.counts) return null;
  const { counts, match } = preview;
  return (
    <Counts
      rows={[
        ["Systems that the speakers rotate through", counts.folds ?? 0],
        ["Training speakers", counts.train_speakers],
        ["Training recordings", counts.train_recordings],
        ["Test speakers", counts.test_speakers],
        ["… with two sessions or more", counts.test_speakers_with_two_sessions],
      ]}
      distinct={counts.distinct}
      match={match}
    />
  );
}

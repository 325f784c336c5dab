import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import { BeforeStart, Counts } from "../components/BeforeStart";
import { missing, type Plan } from "./plan";

export function Outlook({
  plan,
  onStarted,
}: {
  plan: Plan;
  onStarted: (made: { id: string }) => void;
}) {
  const [settled] = useDebouncedValue(plan, 300);
  const preview = api.useQuery(
    "post",
    "/api/studies/preview",
    { body: { ...settled, title: null } },
    { enabled: missing(settled) === null, placeholderData: keepPreviousData },
  );
  const start = api.useMutation("post", "/api/studies", { meta: { inline: true } });
  const shown = preview.error ? undefined : preview.data;
  return (
    <BeforeStart
      missing={missing(plan)}
      preview={shown}
      checking={plan !== settled || preview.isFetching}
      error={preview.error ?? start.error}
      action="Start the study"
      starting={start.isPending}
      onStart={() =>
        start.mutate(
          { body: { ...plan, title: plan.title?.trim() || null } },
          { onSuccess: onStarted },
        )
      }
    >
      {shown?.counts && (
        <Counts
          rows={[
            ["Systems to train", shown.counts.trainings],
            ["Training speakers", shown.counts.train_speakers],
            ["Development speakers", shown.counts.development_speakers],
            ["Test speakers", shown.counts.test_speakers],
          ]}
          distinct={shown.counts.distinct}
          match={shown.match}
        />
      )}
    </BeforeStart>
  );
}

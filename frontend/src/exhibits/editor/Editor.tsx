import { Button, Group, Paper, Stack, Text, VisuallyHidden } from "@mantine/core";
import { useElementSize, useHotkeys } from "@mantine/hooks";
import { Suspense, useRef } from "react";

import type { Schemas } from "../../api/client";
import { roleOf } from "../../cases/speakerOptions";
import { useCase } from "../../cases/useCase";
import { ErrorAlert } from "../../components/ErrorAlert";
import { formatDuration } from "../../components/format";
import { Loading } from "../../components/Loading";
import { Section } from "../../components/Section";
import { Notes } from "../../notes/Notes";
import { QualityFacts } from "../../recordings/QualityFacts";
import { formatTime } from "../../recordings/time";
import type { Exhibit } from "../exhibit";
import { ExhibitTitle } from "../ExhibitTitle";
import { keyHandlers } from "../keys";
import { ProposalLink } from "../lanes/ProposalLink";
import { useProposals } from "../lanes/useProposals";
import { SecondVoice } from "../SecondVoice";
import { type EditorContext, plugins, type Region } from "../plugins";
import { Warnings } from "../Warnings";
import { commandsOf } from "./commands";
import { type Draft, draftOf, marked as withMarks } from "./draft";
import { ImportMarking } from "./ImportMarking";
import { SPECTROGRAM } from "./layout";
import { OtherChannel } from "./OtherChannel";
import { Overview } from "./Overview";
import { region, regionAt, totalS, without } from "./regions";
import { ConflictDialog, LeavingDialog } from "./SaveDialogs";
import { Timeline } from "./Timeline";
import { ListeningTools, MarkingTools } from "./Toolbar";
import { type EditorState, useEditor } from "./useEditor";
import { type Saving, useSaving } from "./useSaving";
import { Versions } from "./Versions";

interface Props {
  exhibit: Exhibit;
  inspection: Schemas["Inspection"];
  marked: Schemas["MarkedSpeaker"];
  latest: Schemas["MarkingOut"] | null;
  initial: Draft;
}

export function Editor({ exhibit, inspection, marked, latest, initial }: Props) {
  const { id: caseId, can_edit } = useCase();
  const editor = useEditor(exhibit.id, inspection, initial, can_edit);
  const saving = useSaving(exhibit.id, editor, latest);
  const commands = commandsOf(editor);
  const surface = useRef<HTMLDivElement>(null);
  const { ref: measured, width } = useElementSize();
  const { draft, readOnly } = editor;
  const heard = useProposals().secondVoice(marked);
  const secondVoice = without(heard, without(heard, draft.speech));
  useHotkeys([["mod+S", saving.save]], []);

  const returnToTimeline = () => {
    surface.current?.focus({ preventScroll: true });
    surface.current?.scrollIntoView({ block: "nearest" });
  };
  const context: EditorContext = {
    ...draft,
    channel: editor.channel,
    caseId,
    exhibitId: exhibit.id,
    view: editor.view,
    maxFrequencyHz: editor.display.maxFrequencyHz,
    width: Math.floor(width),
    height: SPECTROGRAM.height,
    selection: editor.selection,
    readOnly,
    setTokens: (tokens) => editor.edit({ ...draft, tokens }),
    show: (startS, endS) => {
      editor.select(startS, endS);
      editor.zoomTo(region(startS, endS), 1);
      surface.current?.scrollIntoView({ block: "nearest" });
    },
    play: (startS, endS) => editor.playback.play([region(startS, editor.inside(endS))]),
  };
  const unmark = (regions: Region[]) => editor.edit(withMarks(draft, null, regions));
  const hear = (span: Region) => {
    context.show(span.start_s, span.end_s);
    editor.playback.play([span]);
  };
  return (
    <Stack>
      <Paper
        component="section"
        withBorder
        p={{ base: "xs", sm: "md" }}
        style={{ scrollMarginBlock: "64px 8px" }}
      >
        <Stack gap="xs" {...keyHandlers(Object.values(commands), surface)}>
          <Group justify="space-between" gap="xs">
            <div>
              <ExhibitTitle exhibit={exhibit}>
                <bdi>{marked.speaker}</bdi> ({roleOf(marked)})
              </ExhibitTitle>
              <Text size="sm" role="status">
                {status(editor, saving)}
              </Text>
            </div>
            {can_edit && (
              <Group gap="xs">
                {!readOnly && <ImportMarking editor={editor} />}
                <Button
                  onClick={saving.save}
                  disabled={!saving.unsaved}
                  loading={saving.pending}
                  title="Ctrl+S"
                >
                  Save marking
                </Button>
              </Group>
            )}
          </Group>
          <ErrorAlert error={saving.error ?? editor.playback.error} />
          <Warnings warnings={inspection.warnings} />
          {secondVoice.length > 0 && (
            <SecondVoice
              exhibitId={exhibit.id}
              markingId={marked.id}
              name="This marking"
              marking={marked.marking!}
              spans={secondVoice}
              onPlay={hear}
            >
              {!readOnly && (
                <>
                  <Button size="compact-xs" variant="default" onClick={() => unmark(secondVoice)}>
                    Unmark all of these
                  </Button>
                  <Button
                    size="compact-xs"
                    variant="default"
                    onClick={() => unmark(without(draft.speech, secondVoice))}
                  >
                    Keep only these
                  </Button>
                </>
              )}
            </SecondVoice>
          )}
          <ListeningTools editor={editor} commands={commands} />
          {editor.elsewhere && <OtherChannel editor={editor} />}
          <div ref={measured}>
            <Timeline
              editor={editor}
              context={context}
              surface={surface}
              secondVoice={secondVoice}
            />
            <Overview editor={editor} width={context.width} />
          </div>
          <MarkingTools editor={editor} commands={commands} />
          <Text id="editor-hint" size="xs" c="dimmed">
            Drag to select, and press Space to listen. ↓ plays the next region
            {readOnly
              ? ", and M only what is marked."
              : ", and S marks it as the speaker of interest. Leave out other voices and overlaps: only what is marked is compared. Noise-only regions can lend their noise to a simulated condition."}
          </Text>
          <ProposalLink exhibit={exhibit} channel={draft.channel} explain />
          <VisuallyHidden aria-live="polite">{spokenSelection(editor)}</VisuallyHidden>
        </Stack>
      </Paper>
      {plugins.map(({ Panel }, index) => (
        <Suspense key={index} fallback={<Loading />}>
          {Panel && <Panel {...context} />}
        </Suspense>
      ))}
      <Notes
        exhibitId={exhibit.id}
        durationS={editor.durationS}
        now={() => editor.playback.transport.positionS ?? editor.selection.start_s}
        onPlay={hear}
      />
      <Section
        title="Quality"
        description={
          saving.base && !saving.changed
            ? "Of the marked speech."
            : `Of the whole ${inspection.channels > 1 ? `of channel ${draft.channel}` : "recording"}.`
        }
      >
        <QualityFacts
          quality={
            saving.base && !saving.changed
              ? saving.base.quality
              : inspection.quality[draft.channel - 1]!
          }
          codec={inspection.codec}
          sampleRateHz={inspection.sample_rate_hz}
        />
      </Section>
      <Versions
        exhibitId={exhibit.id}
        readOnly={readOnly}
        onOpen={async (version) => {
          editor.edit(draftOf(await saving.fetchVersion(version)));
          returnToTimeline();
        }}
      />
      <ConflictDialog conflict={saving.conflict} channel={draft.channel} />
      <LeavingDialog unsaved={saving.unsaved} discard={saving.discard} />
    </Stack>
  );
}

function status({ draft, inspection, mayEdit }: EditorState, { base, changed }: Saving): string {
  const count = draft.speech.length;
  const where = inspection.channels > 1 ? ` on channel ${draft.channel}` : "";
  const marked = count
    ? `${formatDuration(totalS(draft.speech))} marked${where}, in ${count} region${count > 1 ? "s" : ""}.`
    : "No speech is marked.";
  if (!changed) return base ? `${marked} Saved as version ${base.version}.` : marked;
  const moved = base && base.channel !== draft.channel;
  const note = moved ? ` Version ${base.version} is on channel ${base.channel}.` : "";
  return `${marked} ${mayEdit ? "Not saved." : "This is not the latest version."}${note}`;
}

function spokenSelection({ selection: { start_s, end_s }, draft }: EditorState): string {
  const middleS = (start_s + end_s) / 2;
  const noise = regionAt(draft.noise, middleS) ? "noise only" : "not marked";
  const state = regionAt(draft.speech, middleS) ? "speaker of interest" : noise;
  return `${formatTime(start_s, 2)}${end_s > start_s ? ` to ${formatTime(end_s, 2)}` : ""}, ${state}`;
}

import { Player } from "../recordings/Player";

export function PopulationPlayer({ recordingId, label }: { recordingId: string; label: string }) {
  return <Player src={`/api/population-recordings/${recordingId}/audio`} label={label} />;
}

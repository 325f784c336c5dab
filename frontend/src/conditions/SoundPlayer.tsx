import type { Schemas } from "../api/client";
import { Player } from "../recordings/Player";
import { caseQuery } from "./useSoundUpload";

export function SoundPlayer({ sound, caseId }: { sound: Schemas["SoundOut"]; caseId?: string }) {
  return <Player src={`/api/sounds/${sound.id}/audio${caseQuery(caseId)}`} label={sound.name} />;
}

import { Text } from "@mantine/core";
import { useState } from "react";

/** Nothing is fetched until it is played. Starting one player pauses the others. */
export function Player({ src, label }: { src: string; label: string }) {
  const [failed, setFailed] = useState<string | null>(null);
  return (
    <>
      <audio
        controls
        controlsList="nodownload"
        preload="none"
        src={src}
        aria-label={label}
        style={{ display: "block", height: 36, width: 300, maxWidth: "100%" }}
        onError={() => setFailed(src)}
        onPlay={({ currentTarget }) => {
          for (const other of document.querySelectorAll("audio")) {
            if (other !== currentTarget) other.pause();
          }
        }}
      />
      {failed === src && (
        <Text role="alert" size="xs" c="red">
          The recording could not be fetched. Reload the page to try again.
        </Text>
      )}
    </>
  );
}

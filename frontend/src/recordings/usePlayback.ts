import { useEffect, useMemo, useState } from "react";

import { type Span, Transport } from "./transport";

export type Playback = ReturnType<typeof usePlayback>;

export function usePlayback(url: string, rateHz: number, gainDb: number) {
  const transport = useMemo(() => new Transport(url, rateHz), [url, rateHz]);
  const [sounding, setSounding] = useState<Transport | null>(null);
  const [error, setError] = useState<unknown>(null);
  useEffect(() => () => transport.close(), [transport]);
  useEffect(() => transport.setGainDb(gainDb), [transport, gainDb]);

  const stop = () => {
    transport.stop();
    setSounding(null);
  };
  const play = (spans: Span[]) => {
    setSounding(transport);
    setError(null);
    transport.play(spans).then(
      (finished) => finished && setSounding(null),
      (failure: unknown) => {
        stop();
        setError(failure);
      },
    );
  };
  return { transport, playing: sounding === transport, error, play, stop };
}

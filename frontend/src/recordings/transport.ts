/**
 * Plays stretches of a long recording end to end and exact to the sample, as one vowel needs.
 * It fetches a few seconds at a time, as byte ranges of the channel's 16-bit mono WAV file.
 */

import { fetchBytes } from "./fetchBytes";
import { clamp } from "./time";

export interface Span {
  start_s: number;
  end_s: number;
}

const HEADER_BYTES = 44;
const PIECE_S = 4;
const AHEAD_S = 6;
const LEAD_S = 0.03;

interface Piece {
  node: AudioBufferSourceNode;
  startsAt: number;
  endsAt: number;
  fromS: number;
}

export class Transport {
  private readonly url: string;
  private readonly rateHz: number;
  private output?: { context: AudioContext; gain: GainNode };
  private pieces: Piece[] = [];
  private turn = 0;
  private gain = 1;

  constructor(url: string, rateHz: number) {
    this.url = url;
    this.rateHz = rateHz;
  }

  /** The time in the recording that is sounding now, or null. */
  get positionS(): number | null {
    const now = this.output?.context.currentTime ?? 0;
    const piece = this.pieces.find((each) => each.endsAt > now) ?? this.pieces.at(-1);
    return piece ? piece.fromS + clamp(now, piece.startsAt, piece.endsAt) - piece.startsAt : null;
  }

  setGainDb(gainDb: number): void {
    this.gain = 10 ** (gainDb / 20);
    if (this.output) this.output.gain.gain.value = this.gain;
  }

  /** Resolves to true when all has sounded, and to false if it was stopped or replaced. */
  async play(spans: Span[]): Promise<boolean> {
    this.stop();
    const turn = this.turn;
    const { context, gain } = (this.output ??= this.connect());
    const until = async (time: number) => {
      while (turn === this.turn && context.currentTime < time) {
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    };
    void context.resume();
    let endsAt = 0;
    for (const [start, stop] of this.cut(spans)) {
      await until(endsAt - AHEAD_S);
      if (turn !== this.turn) return false;
      const buffer = await this.load(context, start, stop);
      if (turn !== this.turn) return false;
      const soonest = Math.ceil((context.currentTime + LEAD_S) * this.rateHz) / this.rateHz;
      const startsAt = Math.max(endsAt, soonest);
      const node = new AudioBufferSourceNode(context, { buffer });
      node.connect(gain);
      node.start(startsAt);
      endsAt = startsAt + buffer.duration;
      this.pieces = this.pieces.filter((each) => each.endsAt > context.currentTime);
      this.pieces.push({ node, startsAt, endsAt, fromS: start / this.rateHz });
    }
    await until(endsAt);
    if (turn !== this.turn) return false;
    this.pieces = [];
    return true;
  }

  stop(): void {
    this.turn++;
    for (const { node } of this.pieces.splice(0)) node.stop();
  }

  close(): void {
    this.stop();
    void this.output?.context.close();
    this.output = undefined;
  }

  /** At the recording's own rate, the browser's good resampler is used and pieces join exactly. */
  private connect() {
    const context = new AudioContext({ sampleRate: clamp(this.rateHz, 8000, 96000) });
    const gain = new GainNode(context, { gain: this.gain });
    gain.connect(context.destination);
    return { context, gain };
  }

  private *cut(spans: Span[]): Generator<[number, number]> {
    const step = PIECE_S * this.rateHz;
    for (const span of spans) {
      const stop = Math.round(span.end_s * this.rateHz);
      for (let start = Math.round(span.start_s * this.rateHz); start < stop; start += step) {
        yield [start, Math.min(stop, start + step)];
      }
    }
  }

  private async load(context: AudioContext, start: number, stop: number): Promise<AudioBuffer> {
    const Range = `bytes=${HEADER_BYTES + 2 * start}-${HEADER_BYTES + 2 * stop - 1}`;
    const samples = new Int16Array(await fetchBytes(this.url, { Range }));
    const buffer = context.createBuffer(1, samples.length, this.rateHz);
    const channel = buffer.getChannelData(0);
    samples.forEach((sample, index) => (channel[index] = sample / 32768));
    return buffer;
  }
}

"""A pretrained speaker embedding, followed by a back end that is trained for the case.

The network is an ONNX file that takes 80 Kaldi-style log mel bands of 16 kHz audio, less their
mean, as [batch, frames, 80]. It hears the speech in pieces, which bounds its memory.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, PrivateAttr

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.errors import Refusal
from voicecase.engine.models.back_end import BackEnd, BackEndModel
from voicecase.engine.models.plda import require_repeated_speakers
from voicecase.engine.models.projection import length_normalised
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, System, TrainingSet
from voicecase.engine.systems.network import BANDS, RATE_HZ, FrontEnd, Network, load_network

_NARROWBAND_HZ = 4400


class Neural(System[BackEndModel]):
    """Scores a network's embeddings by PLDA."""

    name = "neural"
    model_type = BackEndModel
    description = (
        "A pretrained neural speaker embedding, followed by a PLDA model that is trained on the "
        "population under the case's conditions."
    )

    enough_training_s = 15

    model_sha256: str = ""
    front_end: Literal["auto"] | FrontEnd = Field(
        "auto",
        description="wespeaker: a Hamming window on samples in the 16-bit range. kaldi: a Povey "
        "window on samples within ±1. A model is given the one that its file asks for.",
    )
    output: str = Field("", description="The network's output that is the embedding.")
    piece_s: float = Field(15, ge=2, le=60)
    back_end: BackEnd = BackEnd(between_prior=2, within_prior=0.3, cohort_share=0.3)

    _network: Network = PrivateAttr()

    def assets(self) -> tuple[str, ...]:
        return (self.model_sha256,)

    def with_assets(self, contents: Mapping[str, bytes]) -> Self:
        content = contents.get(self.model_sha256)
        if content is None:
            raise Refusal(
                "The neural system needs a model. Give an ONNX file with --model, such as "
                "voxceleb_resnet34_LM.onnx from Wespeaker/wespeaker-voxceleb-resnet34-LM on "
                "huggingface.co, or ask the lab admin to install one."
            )
        if hashlib.sha256(content).hexdigest() != self.model_sha256:
            raise Refusal("The neural model's file has changed. Install it again.")
        ready = self.model_copy()
        ready._network = load_network(content)
        ready._network.require_embedding(self.output)
        return ready

    def measuring_settings(self) -> object:
        return self.model_sha256, self.front_end, self.output, self.piece_s

    def measure(self, speech: Speech, *, for_training: bool) -> Arrays:
        bands = self.log_mel_bands(speech)
        bands -= bands.mean(axis=0, dtype=float).astype(np.float32)
        pieces = np.array_split(bands, -(-len(bands) // round(100 * self.piece_s)))
        embeddings = np.array(list(map(self.embed, pieces)))
        return {"embeddings": embeddings, "frames": np.array(len(bands))}

    def embed(self, bands: Floats) -> Floats:
        """From `log_mel_bands`, less their mean."""
        if not np.isfinite(embedding := self._network.embed(bands, self.output)).all():
            raise Refusal("The neural model gives values that are not numbers. Install another.")
        return embedding

    def train(self, training: TrainingSet, run: Run) -> BackEndModel:
        require_repeated_speakers(training.speakers, training.sessions)
        measurements = list(training.measurements)
        vectors = np.array([_pooled(each) for each in measurements])
        frames = np.array([each["frames"] for each in measurements])
        return self.back_end.train(vectors, frames, training.speakers, training.sides)

    def extractor(self, model: BackEndModel) -> Arrays:
        return {}

    def represent(
        self, model: BackEndModel, measurements: Sequence[Arrays], run: Run
    ) -> list[Arrays]:
        return [{"vector": _pooled(each)} for each in measurements]

    def score(
        self, model: BackEndModel, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        first, second = (
            np.array([each["vector"] for each in side]) for side in (questioned, known)
        )
        return self.back_end.scores(model, first, second)

    def strangeness(self, model: BackEndModel, recordings: Sequence[Arrays], side: int) -> Floats:
        return self.back_end.strangeness(model, np.array([r["vector"] for r in recordings]), side)

    def choices(self, model: BackEndModel) -> dict[str, str]:
        return {
            "Network (SHA-256)": self.model_sha256,
            "Front end": self._front_end(),
            **self.back_end.choices(model),
        }

    def _front_end(self) -> FrontEnd:
        """Stored settings can say `auto`, which goes by the name of the first output."""
        if self.front_end != "auto":
            return self.front_end
        return "wespeaker" if self._network.outputs[0] == "embs" else "kaldi"

    def log_mel_bands(self, speech: Speech) -> Floats:
        """Of the active frames: (frames, bands)."""
        import kaldi_native_fbank

        waveform = speech.waveform
        # What lies above a telephone band depends on how the file was saved, not on the voice.
        if measure_quality(waveform, speech.active).bandwidth_hz <= _NARROWBAND_HZ:
            waveform = waveform.resampled(8000)
        samples = waveform.resampled(RATE_HZ).samples
        wespeaker = self._front_end() == "wespeaker"
        options = kaldi_native_fbank.FbankOptions()
        options.frame_opts.dither = 0
        options.frame_opts.snip_edges = False  # centres each frame on speech detection's
        options.frame_opts.window_type = "hamming" if wespeaker else "povey"
        options.mel_opts.num_bins = BANDS
        # At a usual level, so that the floor under the logarithm always falls in the same place.
        gain = (32768 if wespeaker else 1) * 0.05 / float(samples.std())
        bank = kaldi_native_fbank.OnlineFbank(options)
        for at in range(0, len(samples), 10 * RATE_HZ):
            bank.accept_waveform(RATE_HZ, (samples[at : at + 10 * RATE_HZ] * gain).tolist())
        bank.input_finished()
        wanted = np.flatnonzero(speech.active[: bank.num_frames_ready]).tolist()
        return np.array([bank.get_frame(frame) for frame in wanted], np.float32)


def _pooled(measurement: Arrays) -> Floats:
    return length_normalised(measurement["embeddings"].astype(float)).mean(axis=0)


SYSTEM = Neural

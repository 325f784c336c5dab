"""An ONNX network that turns mel bands into a speaker embedding, and what its file says of it."""

import logging
import os
import re
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.errors import Refusal

RATE_HZ, BANDS = 16000, 80

FrontEnd: TypeAlias = Literal["wespeaker", "kaldi"]

_EMBEDDING = re.compile("emb|vec|feat", re.IGNORECASE)
_CLASSES = re.compile("logit|class|prob|score|softmax|label|pred", re.IGNORECASE)


class Network:
    """A loaded ONNX session, with its outputs and metadata."""

    def __init__(self, session: Any) -> None:
        self._session = session
        self.outputs: list[str] = [each.name for each in session.get_outputs()]
        self.metadata: dict[str, str] = session.get_modelmeta().custom_metadata_map

    def embed(self, bands: Floats, output: str) -> Floats:
        """From (frames, bands). Without a name, the first output."""
        inputs = {self._session.get_inputs()[0].name: bands[None]}
        return self._session.run([output or self.outputs[0]], inputs)[0][0]

    def front_end(self) -> FrontEnd:
        """Refuses a network that wants other features than ours."""
        stated = {key.lower(): value.strip().lower() for key, value in self.metadata.items()}
        for key in ("sample_rate", "sampling_rate", "samplerate"):
            if (rate := stated.get(key, str(RATE_HZ))).partition(".")[0] != str(RATE_HZ):
                raise Refusal(
                    f"This model is for audio at {rate[:20]} Hz. voicecase needs one for "
                    f"{RATE_HZ} Hz, which serves telephone speech too."
                )
        if (kind := stated.get("feature_normalize_type", "")) not in ("", "global-mean"):
            raise Refusal(
                f"This model wants features normalised as “{kind[:40]}”. voicecase only removes "
                "their mean."
            )
        wide = stated.get("framework") == "wespeaker" or stated.get("normalize_samples") == "0"
        return "wespeaker" if wide or "embs" in self.outputs else "kaldi"

    def embedding_output(self) -> str:
        """Scores for the speakers that it was trained on are no embedding."""
        possible = [name for name in self.outputs if not _CLASSES.search(name)]
        possible = [name for name in possible if _EMBEDDING.search(name)] or possible
        if len(possible) != 1:
            raise Refusal(
                f"The model's outputs ({', '.join(self.outputs)[:200]}) do not show one speaker "
                "embedding. Export it with the embedding as its only output, and no class scores."
            )
        return possible[0]

    def require_embedding(self, output: str) -> None:
        probe = np.random.default_rng(0).standard_normal((400, BANDS), np.float32)
        try:
            short, long = self.embed(probe[:200], output), self.embed(probe, output)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise _not_a_network(error) from None
        if np.ndim(short) != 1 or short.shape != long.shape or not 16 <= len(short) <= 2048:
            raise Refusal("This ONNX model does not give one embedding of 16 to 2,048 values.")


def open_session(content: bytes) -> Any:
    """An ONNX file's bytes as a session, on one thread and with telemetry off."""
    # Otherwise its import reports to Microsoft, and stores an identity for this machine.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # recordings run in parallel instead
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])


@lru_cache(maxsize=4)
def load_network(content: bytes) -> Network:
    """From an ONNX file's bytes, or a refusal of them."""
    try:
        return Network(open_session(content))
    except Exception as error:
        raise _not_a_network(error) from None


def _not_a_network(error: Exception) -> Refusal:
    logging.getLogger(__name__).info("a file is no speaker network: %s", error)
    return Refusal(
        f"This is not an ONNX model that takes [batch, frames, {BANDS}] mel bands. It may be "
        "another kind of file, or a download that was cut short."
    )

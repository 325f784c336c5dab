"""Networks that load, and are still of no use."""

import numpy as np
import pytest

from tests.support.networks import network
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.audition import auditioned


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (network({"embs": "Identity"}, np.nan), "not numbers"),
        (network({"embs": "Identity"}, 0), "cannot tell"),
        (network({"embs": "Identity"}, sample_rate="8000"), "for audio at 8000 Hz"),
        (network({"embs": "Identity"}, feature_normalize_type="per_feature"), "per_feature"),
        (network({"logits": "Identity"}), "no class scores"),
        (network({"a": "Identity", "b": "Neg"}), "do not show one speaker embedding"),
        (network({"out": "Softmax"}), "probabilities of classes"),
        (network({"out": "LogSoftmax"}), "probabilities of classes"),
    ],
    ids=range(8),
)
def test_a_useless_model_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        auditioned(content)


def test_the_embedding_and_the_front_end_come_from_the_file():
    settings = auditioned(network({"logits": "Neg", "vector": "Identity"}, framework="wespeaker"))
    assert (settings["output"], settings["front_end"]) == ("vector", "wespeaker")

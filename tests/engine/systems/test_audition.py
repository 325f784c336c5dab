"""Networks that load, and are still of no use."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from voicecase.engine.errors import Refusal
from voicecase.engine.systems.audition import auditioned


def network(outputs, scale=1.0, **metadata):
    """Its embedding is each band's spread. `outputs` has names, and a last operation for each."""
    constants = {"scale": np.float32(scale), "time": np.array([1])}
    nodes = [
        helper.make_node("ReduceL2", ["feats", "time"], ["spread"], keepdims=0),
        helper.make_node("Mul", ["spread", "scale"], ["scaled"]),
        *(helper.make_node(operation, ["scaled"], [name]) for name, operation in outputs.items()),
    ]
    graph = helper.make_graph(
        nodes,
        "spread",
        [helper.make_tensor_value_info("feats", TensorProto.FLOAT, ["batch", "frames", 80])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", 80]) for name in outputs],
        [numpy_helper.from_array(np.array(value), name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])
    onnx.helper.set_model_props(model, metadata)
    return model.SerializeToString()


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

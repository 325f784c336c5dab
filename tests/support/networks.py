"""A tiny ONNX network that stands in for a pretrained one."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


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

"""Export the entailment model's computation, without weights, as mnemo_tui/models/entailment.onnx.

    pip install onnx && mnemo model download --judge && python -m scripts.judge_graph

The model is a DeBERTa-v3 (He et al., 2021), published as a safetensors file. The graph names each
weight as that file does, and takes it from there when it is loaded. It differs from a general
export in ways that make it faster: a batch is one pair of texts in both orders, so nothing is
padded, and the terms for relative positions are constants, which the runtime computes once.
"""

import onnx
import onnx.parser

from mnemo_tui.files.paths import Paths
from mnemo_tui.models import entailment, model_files

LAYERS, WIDTH, HEADS = 12, 384, 6
# The row of the position table for two tokens in the same place.
MIDDLE = 256

START = f"""
    one = Constant <value_ints = [1]> ()
    middle = Constant <value_ints = [{MIDDLE}]> ()
    scale = Constant <value_float = {(3 * WIDTH / HEADS) ** -0.5}> ()
    flat = Constant <value_ints = [-1, {WIDTH}]> ()
    by_order = Constant <value_ints = [2, -1, {WIDTH}]> ()
    by_head = Constant <value_ints = [2, -1, {HEADS}, {WIDTH // HEADS}]> ()
    table_by_head = Constant <value_ints = [-1, {HEADS}, {WIDTH // HEADS}]> ()
    orders_and_heads = Constant <value_ints = [2, {HEADS}, 1, 1]> ()
    first = Constant <value_int = 0> ()
    step = Constant <value_int = 1> ()

    length = Shape <start = 1, end = 2> (tokens)
    count = Squeeze (length)
    places = Range (first, count, step)
    column = Unsqueeze (places, one)
    distances = Sub (column, places)
    rows = Add (distances, length)
    query_rows = Expand (rows, orders_and_heads)
    key_rows = Transpose <perm = [0, 1, 3, 2]> (query_rows)
    lowest = Sub (middle, length)
    highest = Add (middle, length)
    last_axis = Constant <value_ints = [2]> ()
    words = Reshape (tokens, flat)
"""


def dense(result: str, source: str, name: str) -> str:
    return f'{result} = Gemm <transB = 1> ({source}, "{name}.weight", "{name}.bias")'


def normed(result: str, source: str, name: str) -> str:
    weights = f'"{name}.LayerNorm.weight", "{name}.LayerNorm.bias"'
    return f"{result} = LayerNormalization <epsilon = 1e-7> ({source}, {weights})"


def by_position(result: str, content: str, name: str, rows: str) -> str:
    """How each token attends to its distance from each other token."""
    return f"""
        {dense(f"{result}_table", "positions", name)}
        {result}_split = Reshape ({result}_table, table_by_head)
        {result}_turned = Transpose <perm = [1, 2, 0]> ({result}_split)
        {result}_near = Slice ({result}_turned, lowest, highest, last_axis)
        {result}_all = MatMul ({content}, {result}_near)
        {result} = GatherElements <axis = 3> ({result}_all, {rows})
    """


def heads(result: str, source: str, name: str) -> str:
    return f"""
        {dense(f"{result}_flat", source, name)}
        {result}_split = Reshape ({result}_flat, by_head)
        {result} = Transpose <perm = [0, 2, 1, 3]> ({result}_split)
    """


def layer(n: int) -> str:
    name = f"deberta.encoder.layer.{n}"
    query, key, value = (f"{name}.attention.self.{each}_proj" for each in ("query", "key", "value"))
    return f"""
        {heads(f"query{n}", f"state{n}", query)}
        {heads(f"key{n}", f"state{n}", key)}
        {heads(f"value{n}", f"state{n}", value)}
        {by_position(f"of_query{n}", f"query{n}", key, "query_rows")}
        {by_position(f"of_key{n}", f"key{n}", query, "key_rows")}
        of_key_turned{n} = Transpose <perm = [0, 1, 3, 2]> (of_key{n})
        key_turned{n} = Transpose <perm = [0, 1, 3, 2]> (key{n})
        of_content{n} = MatMul (query{n}, key_turned{n})
        scores{n} = Sum (of_content{n}, of_query{n}, of_key_turned{n})
        scaled{n} = Mul (scores{n}, scale)
        attention{n} = Softmax (scaled{n})
        mixed{n} = MatMul (attention{n}, value{n})
        joined{n} = Transpose <perm = [0, 2, 1, 3]> (mixed{n})
        context{n} = Reshape (joined{n}, flat)
        {dense(f"attended{n}", f"context{n}", f"{name}.attention.output.dense")}
        first_sum{n} = Add (attended{n}, state{n})
        {normed(f"halfway{n}", f"first_sum{n}", f"{name}.attention.output")}
        {dense(f"wide{n}", f"halfway{n}", f"{name}.intermediate.dense")}
        active{n} = Gelu (wide{n})
        {dense(f"narrow{n}", f"active{n}", f"{name}.output.dense")}
        second_sum{n} = Add (narrow{n}, halfway{n})
        {normed(f"state{n + 1}", f"second_sum{n}", f"{name}.output")}
    """


def graph() -> onnx.ModelProto:
    return onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["": 20]>
        entailment (float[2, length, {WIDTH}] tokens)
        => (float[2, 3] logits, float[2, {WIDTH}] gist) {{
            {START}
            {normed("state0", "words", "deberta.embeddings")}
            {normed("positions", '"deberta.encoder.rel_embeddings.weight"', "deberta.encoder")}
            {"".join(map(layer, range(LAYERS)))}
            states = Reshape (state{LAYERS}, by_order)
            gist = Gather <axis = 1> (states, first)
            {dense("pooled", "gist", "pooler.dense")}
            active = Gelu (pooled)
            {dense("logits", "active", "classifier")}
        }}
    """)


def main() -> None:
    model = graph()
    files = model_files.locate(model_files.JUDGE, Paths.locate().model_cache)
    for name, weight in entailment.layer_weights(entailment.read_weights(files.weights)).items():
        model.graph.initializer.add(
            name=name,
            dims=weight.shape,
            data_type=onnx.TensorProto.FLOAT,
            data_location=onnx.TensorProto.EXTERNAL,
        ).external_data.add(key="location", value=files.weights.name)
    entailment.GRAPH.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()

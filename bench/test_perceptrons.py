"""The same network, batches and epochs for every contender, in float32."""

import ctypes
import ctypes.util
from itertools import pairwise

import numpy as np
import pytest
from sklearn import neural_network
from sklearn.datasets import make_friedman1
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etalonic import nn
from reference import perceptron as twin

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
TRAINING_ROWS, EPOCHS = 8192, 10
SAME = {"activation": "logistic", "solver": "adam", "batch_size": 32, "max_iter": EPOCHS, "tol": 0}


class Case:
    def __init__(self, sizes):
        self.sizes, self.name = sizes, "-".join(map(str, sizes))
        self.X = np.random.default_rng(0).standard_normal((100_000, sizes[0]), np.float32)
        self.training = self.X[:TRAINING_ROWS], np.tanh(self.X[:TRAINING_ROWS, :3].sum(1))
        self.options = SAME | {"hidden_layer_sizes": sizes[1:-1], "random_state": 0}
        self.ours = nn.MLPRegressor(**self.options).fit(*self.training)
        self.layers = list(zip(self.ours.coefs_, self.ours.intercepts_, strict=True))
        self.fit = f"Train {self.name} on {TRAINING_ROWS:,} rows for {EPOCHS} epochs"

    def predict(self, rows):
        return f"Predict {rows:,} row{'s' * (rows > 1)} with {self.name}"


@pytest.fixture(scope="module", params=[(27, 10, 1), (64, 128, 64, 1)], ids=str)
def case(request):
    return Case(request.param)


@pytest.fixture
def fann(case, tmp_path):
    """Calls a FANN function with a network of the case's shape and its training rows."""
    library = ctypes.CDLL(ctypes.util.find_library("floatfann") or pytest.skip("no FANN"))
    pointer, (X, y) = ctypes.c_void_p, case.training
    library.fann_create_standard_array.restype = library.fann_read_train_from_file.restype = pointer
    sizes = (ctypes.c_uint * len(case.sizes))(*case.sizes)
    network = pointer(library.fann_create_standard_array(len(sizes), sizes))
    header, path = f"{len(X)} {X.shape[1]} 1", tmp_path / "rows.data"
    np.savetxt(path, np.c_[X, y], "%.7f", header=header, comments="")
    data = pointer(library.fann_read_train_from_file(bytes(path)))
    linear, sigmoid, batch_descent = 0, 3, 1
    library.fann_set_activation_function_hidden(network, sigmoid)
    library.fann_set_activation_function_output(network, linear)
    library.fann_set_training_algorithm(network, batch_descent)  # it has no Adam; this does less
    library.fann_set_learning_rate(network, ctypes.c_float(0.01))
    yield lambda name: getattr(library, name)(network, data)
    library.fann_destroy_train(data)
    library.fann_destroy(network)


def test_fit(measure, case):
    measure(case.fit, "etalonic", lambda: case.ours.fit(*case.training))


def test_fit_scikit_learn(measure, case):
    peer = neural_network.MLPRegressor(**case.options)
    measure(case.fit, "scikit-learn", lambda: peer.fit(*case.training))


def test_fit_fann(measure, case, fann):
    measure(case.fit, "FANN", lambda: fann("fann_train_epoch"), 1 / EPOCHS)


def test_fit_twin(measure, case):
    layers, (X, y) = [np.vstack(layer).tolist() for layer in case.layers], case.training
    batch = X[:32].tolist(), y[:32, None].tolist()
    share = 32 / (TRAINING_ROWS * EPOCHS)
    measure(case.fit, "plain Python", lambda: twin.adam(layers, *batch, "logistic", 32), share)


@pytest.mark.parametrize("rows", [1, 100_000])
class TestPredict:
    def test_etalonic(self, measure, case, rows):
        model, X = case.ours.model_, case.X[:rows]
        measure(case.predict(rows), "etalonic", lambda: model.predict(X))

    def test_scikit_learn(self, measure, case, rows):
        peer = neural_network.MLPRegressor(**case.options | {"max_iter": 1}).fit(*case.training)
        measure(case.predict(rows), "scikit-learn", lambda: peer.predict(case.X[:rows]))

    def test_onnx_runtime(self, measure, case, rows):
        session = onnx_session(case.layers)
        batches = np.array_split(case.X[:rows], -(-rows // 2048))  # its fastest batch size
        feeds = [{"x0": batch} for batch in batches]
        parts = measure(
            case.predict(rows), "ONNX Runtime", lambda: [session.run(None, f)[0] for f in feeds]
        )
        expected = case.ours.predict(case.X[:rows])
        np.testing.assert_allclose(np.concatenate(parts)[:, 0], expected, atol=1e-4)

    def test_twin(self, measure, case, rows):
        layers, row = [np.vstack(layer).tolist() for layer in case.layers], case.X[0].tolist()
        measure(
            case.predict(rows),
            "plain Python",
            lambda: twin.forward(layers, row, "logistic"),
            1 / rows,
        )


def test_predict_fann(measure, case, fann):
    measure(case.predict(100_000), "FANN", lambda: fann("fann_test_data"), TRAINING_ROWS / 100_000)


def onnx_session(layers):
    runtime, onnx = pytest.importorskip("onnxruntime"), pytest.importorskip("onnx")
    helper, nodes, weights = onnx.helper, [], []
    names = [f"x{index}" for index in range(len(layers) + 1)]
    for (source, result), layer in zip(pairwise(names), layers, strict=True):
        constants = [f"{source} coefs", f"{source} intercepts"]
        weights += map(
            onnx.numpy_helper.from_array, (a.astype(np.float32) for a in layer), constants
        )
        nodes.append(helper.make_node("Gemm", [source, *constants], [f"{result} sums"]))
        nodes.append(helper.make_node("Sigmoid", [f"{result} sums"], [result]))
    inputs, outputs = (
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, None])]
        for name in (names[0], f"{names[-1]} sums")
    )
    graph = helper.make_graph(nodes[:-1], "perceptron", inputs, outputs, weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    return runtime.InferenceSession(model.SerializeToString(), options)


@pytest.mark.parametrize("contender", ["etalonic", "scikit-learn"])
def test_default_fit(measure, contender):
    X, y = make_friedman1(1000, noise=1, random_state=0)
    peer = make_pipeline(StandardScaler(), neural_network.MLPRegressor(random_state=0))
    estimator = nn.MLPRegressor(random_state=0) if contender == "etalonic" else peer
    measure(
        "Fit each library's default MLPRegressor to 1,000 rows",
        contender,
        lambda: estimator.fit(X, y),
    )

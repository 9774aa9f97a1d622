import numpy as np
import pytest
import torch
from sklearn import svm
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from support import blobs
from torch import nn

from idsbench.models.attention import TimeAttention
from idsbench.models.blend import Blend, fit_standardized
from idsbench.models.clustering import EM
from idsbench.models.committee import vote
from idsbench.models.elm import ELM
from idsbench.models.ensemble import earned_weights
from idsbench.models.feedforward import CNNGRU, MLP
from idsbench.models.forest_pa import ForestPA, penalties
from idsbench.models.forests import RandomForest
from idsbench.models.kernels import KELM, SVM, OneClassSVM
from idsbench.models.layers import Recurrent
from idsbench.models.prediction import Prediction
from idsbench.models.recurrent import GRU, BiLSTM
from idsbench.search.trials import trial
from idsbench.support.rows import Rows, joined


def noisy(classes, seed=0):
    rows = blobs(400, classes, 4, seed)
    return Rows(rows.x + np.random.default_rng(seed).normal(0, 0.25, rows.x.shape).astype(np.float32), rows.y)


@pytest.mark.parametrize("kind", [nn.GRU, nn.LSTM])
@pytest.mark.parametrize("both", [False, True])
@pytest.mark.parametrize("sequence", [False, True])
@pytest.mark.parametrize(("rows", "steps", "width", "units"), [(1, 1, 1, 1), (70, 4, 3, 21), (256, 5, 8, 64)])
def test_fused_layers_equal_the_stock_modules(kind, both, sequence, rows, steps, width, units):
    torch.manual_seed(0)
    layer = Recurrent(kind, width, units, both=both, sequence=sequence)
    for scale in (1, 40):  # The second pass reuses the workspace, and saturates the gates.
        x = (scale * torch.randn(rows, steps, width)).requires_grad_()
        fused, stock = layer(x), layer.unfused(x)
        torch.testing.assert_close(fused, stock, atol=1e-5, rtol=1e-5)
        upstream, sources = torch.randn_like(stock), [x, *layer.parameters()]
        ours, theirs = (torch.autograd.grad(out, sources, upstream) for out in (fused, stock))
        for found, expected in zip(ours, theirs, strict=True):
            torch.testing.assert_close(
                found, expected, atol=1e-4 * max(1, float(expected.abs().max())), rtol=0
            )
        with torch.no_grad():
            assert torch.equal(layer(x), fused)


def test_training_through_the_stock_modules_as_a_gpu_does_gives_the_same_model(monkeypatch):
    rows = noisy(3)
    fused = BiLSTM(epochs=2).fit(rows.x, rows.y).predict_proba(rows.x)
    monkeypatch.setattr(Recurrent, "forward", Recurrent.unfused)
    monkeypatch.setattr(TimeAttention, "forward", TimeAttention.unfused)
    np.testing.assert_allclose(BiLSTM(epochs=2).fit(rows.x, rows.y).predict_proba(rows.x), fused, atol=2e-3)


@pytest.mark.parametrize(
    ("rows", "steps", "width", "heads"), [(1, 1, 2, 4), (70, 5, 14, 3), (256, 6, 128, 4)]
)
def test_attention_follows_the_papers_formula(rows, steps, width, heads):
    torch.manual_seed(0)
    attention, x = TimeAttention(width, heads), torch.randn(rows, steps, width, requires_grad=True)
    parts = [(x @ p, w) for p, w in zip(attention.projection, attention.score, strict=True)]
    expected = torch.cat([(o[:, -1:] @ (o @ w).mT).softmax(2) @ o for o, w in parts], 2)[:, 0]
    upstream, sources = torch.randn_like(expected), [x, *attention.parameters()]
    wanted = [expected, *torch.autograd.grad(expected, sources, upstream)]
    for out in (attention(x), attention.unfused(x)):
        for found, value in zip([out, *torch.autograd.grad(out, sources, upstream)], wanted, strict=True):
            torch.testing.assert_close(found, value, atol=1e-4 * max(1, value.abs().max().item()), rtol=0)
    with torch.no_grad():
        torch.testing.assert_close(attention(x), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("inputs", [1, 6, 77])
def test_convolutions_equal_the_stock_modules(inputs):
    ours = nn.Sequential(*CNNGRU().layers(inputs, 2)[:5])
    stock = nn.Sequential(nn.Conv1d(1, 32, 5, padding=2), nn.MaxPool1d(4, ceil_mode=True), nn.ReLU())
    stock[0].load_state_dict(ours[1].state_dict())
    x = torch.randn(9, inputs)
    torch.testing.assert_close(ours(x), stock(x[:, None]).mT)


def test_early_stopping_keeps_the_best_epoch():
    train, wrong = blobs(), blobs(seed=1)
    wrong = Rows(wrong.x, (wrong.y + 1) % 3)
    stopped = GRU(epochs=40, patience=2).fit(train.x, train.y, wrong)
    losses = stopped.losses_["validation"]
    kept = -np.log(stopped.predict_proba(wrong.x)[np.arange(len(wrong)), wrong.y]).mean()
    assert len(losses) < 10 and kept == pytest.approx(losses[-3], rel=1e-4)
    assert len(GRU(epochs=12, patience=None).fit(train.x, train.y, wrong).losses_["train"]) == 12


@pytest.mark.parametrize(("inputs", "shape"), [(41, (6, 8)), (77, (10, 8)), (20, (5, 4)), (4, (4, 1))])
def test_rows_become_steps(inputs, shape):
    assert GRU(step_width=None).layers(inputs, 2)[0](torch.ones(1, inputs)).shape[1:] == shape


def test_elm_is_ridge_regression_on_its_hidden_layer():
    rows = noisy(3)
    model = ELM(units=30).fit(rows.x, rows.y, rows)
    hidden = 1 / (1 + np.exp(-(rows.x.astype(float) @ model.hidden_[:-1] + model.hidden_[-1])))
    expected = Ridge(1e-3, fit_intercept=False).fit(hidden, np.eye(3)[rows.y]).predict(hidden)
    np.testing.assert_allclose(model.scores(rows.x), expected, atol=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
def test_kernel_machines_equal_scikit_learn(classes):
    rows, test = noisy(classes), noisy(classes, 1)
    expected = svm.SVC(C=10, break_ties=True).fit(rows.x, rows.y).predict(test.x)
    assert np.array_equal(SVM().fit(rows.x, rows.y, rows).predict(test.x), expected)
    kelm = KELM().fit(rows.x, rows.y, rows)
    ridge = KernelRidge(alpha=0.01, kernel="rbf", gamma=kelm.gamma_).fit(
        rows.x.astype(float), np.eye(classes)[rows.y]
    )
    np.testing.assert_allclose(kelm.scores(test.x), ridge.predict(test.x.astype(float)), atol=1e-6)
    outlying = svm.OneClassSVM(nu=0.05).fit(rows.x[rows.y == 0]).predict(test.x) < 0
    assert np.array_equal(OneClassSVM().fit(rows.x, rows.y, rows).predict(test.x) > 0, outlying)


def test_em_equals_scikit_learn():
    rows = noisy(3)
    model, oracle = EM(clusters=4).fit(rows.x, rows.y), GaussianMixture(4, covariance_type="diag")
    oracle.weights_, oracle.means_, oracle.precisions_cholesky_ = (
        model.weights_,
        model.means_,
        model.precisions_**0.5,
    )
    np.testing.assert_allclose(
        model.memberships(rows.x), oracle.predict_proba(rows.x.astype(float)), atol=1e-9
    )


def test_a_stored_tree_walks_as_scikit_learns_does():
    rows, test = noisy(3), noisy(3, 1)
    forest = RandomForest(trees=1, depth=6).fit(rows.x, rows.y, rows)
    drawn, weights = np.unique(forest.bootstrap(rows.y, 0), return_counts=True)
    tree = DecisionTreeClassifier(max_depth=6, max_features="sqrt", random_state=0).fit(
        rows.x[drawn], rows.y[drawn], weights
    )
    np.testing.assert_allclose(forest.predict_proba(test.x), tree.predict_proba(test.x), atol=1e-6)


@pytest.mark.parametrize(("array", "value"), [(0, 99), (0, -1), (2, 10**6), (2, 0)])
def test_nodes_that_point_outside_their_tree_are_refused(array, value):
    rows = noisy(3)
    forest = RandomForest(trees=2).fit(rows.x, rows.y)
    forest.nodes_[array][0] = value
    with pytest.raises(ValueError, match="outside"):
        forest.predict(rows.x)


def test_forest_pa_turns_away_from_the_last_root():
    rows = noisy(2)
    forest = ForestPA(trees=6).fit(rows.x, rows.y)
    roots = forest.nodes_[0][forest.sizes_.cumsum() - forest.sizes_].tolist()
    assert (np.diff(roots) != 0).all()
    weights = penalties(np.repeat([[1, 2, 3]], 200, axis=0), np.random.default_rng(0))
    assert (np.diff(np.c_[weights.min(axis=0), weights.max(axis=0)].ravel()) > 0).all()


def test_standardized_learning_folds_into_the_first_layer():
    rows = noisy(3)
    x = np.c_[rows.x * [1, 1e-4, 1e6, 1] + [0, 0, 0, 50], np.zeros(len(rows))].astype(np.float32)
    scaled = Rows(StandardScaler().fit_transform(x), rows.y)
    expected = MLP(epochs=3).fit(scaled.x, scaled.y, scaled).predict_proba(scaled.x)
    folded = fit_standardized(MLP(epochs=3), Rows(x, rows.y), Rows(x, rows.y))
    np.testing.assert_allclose(folded.predict_proba(x), expected, atol=2e-3)


def test_the_blend_learns_from_validation_rows_but_its_trials_do_not():
    train, corner = blobs(300, 2), blobs(100, 2, seed=1)
    corner = Rows(
        corner.x + np.float32([3, 0, 0, 0, 0, 0]), 1 - corner.y
    )  # Far off, and labelled in reverse.
    validation, blend = joined(blobs(300, 2, seed=2), corner), Blend(epochs=30, batch_size=32, patience=None)
    assert trial(blend, {}, train, validation, None, {}) > 0.1
    assert np.mean(blend.fit(train.x, train.y, validation).predict(validation.x) != validation.y) < 0.03
    assert blend.fit_rows_ == 700 and len(blend.curves()) == len(blend.members_)


def test_the_vote():
    probabilities = np.array(
        [[[0.6, 0.4, 0], [0.5, 0.3, 0.2]], [[0.6, 0.4, 0], [0.1, 0.8, 0.1]], [[0, 1, 0], [0.3, 0.3, 0.4]]]
    )
    members, weights = [Prediction(p, p.argmax(axis=1)) for p in probabilities], np.array([0.2, 0.2, 0.6])
    assert [vote(members, weights, rule).decisions.tolist() for rule in ("majority", "weighted", "soft")] == [
        [0, 1],
        [1, 2],
        [1, 1],
    ]
    np.testing.assert_allclose(earned_weights(np.array([[1, 1, 1], [1, 1, 0], [1, 0, 0]])), [2, 4 / 3, 1])

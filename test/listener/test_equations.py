"""The papers' equations, each against a small computation of its own."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from gnl3d_ros.models import losses
from gnl3d_ros.models.between import corridor
from gnl3d_ros.models.config import GNL3DConfig, Thresholds
from gnl3d_ros.models.consensus import ConsensusAggregation, DynamicWeights, GlobalAttention
from gnl3d_ros.models.decoding import decode, doubting_names
from gnl3d_ros.models.layers import CrossAttention, Pairs, SpatialAttention, key_bias
from gnl3d_ros.models.listener import Scores, Voters
from gnl3d_ros.training.config import CurriculumConfig
from gnl3d_ros.training.curriculum import most_relevant, negative_share, visible_rooms

SMALL = GNL3DConfig(width=16, heads=2, feedforward=8, reduction=4)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_masked_cross_attention_is_equation_1():
    layer, queries, memory = CrossAttention(SMALL), torch.randn(1, 3, 16), torch.randn(1, 5, 16)
    allowed = torch.tensor([[True, False, True, True, False]])
    query, (key, value) = layer.query(queries[0]), layer.memory(memory[allowed]).chunk(2, dim=1)
    heads = [
        (query[:, h] @ key[:, h].T / math.sqrt(8)).softmax(dim=1) @ value[:, h]
        for h in (slice(8), slice(8, 16))
    ]
    torch.testing.assert_close(
        layer(queries, memory, key_bias(allowed))[0], layer.out(torch.cat(heads, dim=1))
    )


def test_the_curriculum_hides_rooms_from_the_contextual_branch_alone():
    module, words = ConsensusAggregation(SMALL), torch.randn(1, 3, 16)
    objects, other = torch.randn(2, 4, 16), torch.randn(2, 4, 16)
    other[0] = objects[0]

    def consensus(semantic, contextual, visible):
        taught = torch.tensor(visible)[:, None].expand(2, 4)
        voters = Voters(semantic, contextual, torch.ones_like(taught), taught).by_group(1)
        return module(words, torch.ones(1, 3, dtype=torch.bool), voters)

    hidden = consensus(objects, objects, [True, False])
    torch.testing.assert_close(consensus(objects, other, [True, False]), hidden)
    assert not torch.allclose(consensus(other, objects, [True, False]), hidden)
    assert not torch.allclose(consensus(objects, objects, [True, True]), hidden)
    assert consensus(objects, objects, [False, False]).isfinite().all()


def test_low_rank_dynamic_weights_are_equation_4():
    module, x, consensus = DynamicWeights(SMALL), torch.randn(2, 5, 16), torch.randn(2, 16)
    for room in range(2):
        full = module.down.weight.T @ module.mixing(consensus[room]).view(4, 4) @ module.up.weight.T
        torch.testing.assert_close(module(x, consensus)[room], x[room] @ full)


def test_global_attention_in_two_steps_is_self_attention_over_the_group():
    module = GlobalAttention(replace(SMALL, consensus_layers=2))
    objects, mask = torch.randn(2, 3, 16), torch.ones(2, 3, dtype=torch.bool)
    x = objects.view(1, 6, 16)
    for norm, read, feed in zip(module.norms, module.reads, module.mlps, strict=True):
        x = x + read(norm(x), norm(x), torch.zeros(1))
        x = x + feed(x)
    group = module.gather(Voters(objects, objects, mask, mask).by_group(1))
    torch.testing.assert_close(module(objects[1:], group), x[:, 3:])


def test_spatial_attention_is_the_log_sigmoid_of_weighed_pair_features():
    module, objects, pairs = SpatialAttention(SMALL), torch.randn(1, 3, 16), torch.randn(1, 3, 3, 6)
    bias, *weights = module.weights(objects[0, 2]).view(2, 7)[1]
    expected = (bias + torch.stack(weights) @ pairs[0, 2, 0]).sigmoid().log()
    torch.testing.assert_close(module(objects, Pairs(pairs))[0, 1, 2, 0], expected)


def test_pacing_runs_from_no_negative_rooms_to_all():
    def shares(pacing):
        return [
            negative_share(CurriculumConfig(pacing, share=1.0), step / 9 + 0.01)
            for step in range(9)
        ]

    assert shares("linear") == [stage / 8 for stage in range(9)]
    assert shares("exponential")[4] < 0.5 < shares("logarithmic")[4]
    assert shares("none") == [1] * 9
    assert negative_share(CurriculumConfig("exponential", share=0.5), 0.5) == 1
    visible = visible_rooms(torch.tensor([True, False, False]), torch.tensor([0.9, 0.2, 0.6]), 0.5)
    assert visible.tolist() == [True, True, False]


def test_each_group_keeps_its_most_relevant_rooms():
    chosen = most_relevant(torch.tensor([1.0, 3, 2, 9, 7, 8]), groups=2, limit=2)
    assert chosen.tolist() == [False, True, True, True, False, True]


def test_losses_are_the_papers_cross_entropies_and_distance():
    flags = torch.tensor([[True, False, False]])
    truth = SimpleNamespace(
        exists=torch.tensor([True]),
        certain=torch.tensor([True]),
        targets=flags,
        best=flags,
        doubtful=flags.flip(1),
        offsets=torch.tensor([[[0.0, 0, 0], [3, 4, 0], [9, 9, 9]]]),
    )
    logits = torch.tensor([[3.0, 1.0, 4.0]]).log()
    assert losses.selection_loss(logits, truth).item() == pytest.approx(-math.log(3 / 8))
    assert losses.object_loss(logits, truth).item() == pytest.approx(-math.log(3 / 4 * 1 / 2))
    assert losses.room_loss(logits[:, 2], truth).item() == pytest.approx(-math.log(4 / 5))
    real = torch.tensor([[True, True, False]])
    assert losses.offset_loss(torch.zeros(1, 3, 3), truth, real).item() == pytest.approx(2.5)


@pytest.mark.parametrize(("multi_target", "first_room"), [(True, [1, 1, 0]), (False, [1, 0, 0])])
def test_decoding_takes_objects_only_from_rooms_over_the_threshold(multi_target, first_room):
    objects = torch.tensor([[0.9, 0.6, 0.1], [0.2, 0.3, 0.1], [0.9, 0.9, 0.9]]).logit()
    scores = Scores(torch.tensor([0.8, 0.7, 0.1]).logit(), objects, ())
    chances, chosen = decode(scores, Thresholds(0.5, 0.5), multi_target)
    assert chosen.int().tolist() == [first_room, [0, 1, 0], [0, 0, 0]]
    assert chances[0, 0].item() == pytest.approx(
        0.8 * (0.9 if multi_target else 9 / (9 + 1.5 + 1 / 9))
    )


def test_a_room_loses_odds_only_if_no_word_names_a_label_of_its_best_object():
    match = torch.tensor([[0.0, 0.0], [0.1, 0.9], [0.7, 0.2]]).logit()[..., None]  # label, token
    label = torch.tensor([[[1, 0], [2, 0]], [[1, 0], [2, 0]], [[2, 0], [2, 1]]])
    scores = Scores(torch.zeros(3), torch.tensor([[1.0, 0], [0, 1], [0, 1]]))
    for name, expected in ((0.8, [0, -4, 0]), (0.6, [0, 0, 0])):
        doubted = doubting_names(
            scores,
            SimpleNamespace(match=match),
            SimpleNamespace(label=label),
            Thresholds(name=name),
        )
        assert doubted.room.tolist() == expected


def test_between_measures_a_box_against_the_corridor_of_two_others():
    ends = torch.tensor([[0.0, 0, 0.5, 1, 1, 1], [0.0, 4, 0.5, 1, 3, 1]])
    inside, aside, beyond = (
        torch.tensor([x, y, 0.5, 0.2, 0.2, 1]) for x, y in ((0.3, 1.5), (2, 1.5), (0, 7))
    )
    assert (corridor(inside, *ends)[[0, 3, 4, 5]] > 0.9).all()
    assert corridor(aside, *ends)[0] < -0.9 < corridor(aside, *ends)[3]
    assert corridor(beyond, *ends)[3] < -0.9
    torch.testing.assert_close(corridor(inside, *ends), corridor(inside, *ends.flip(0)))

"""`gnl3d train`: the first stages, then the listener."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import torch
from accelerate import Accelerator
from tqdm import trange

from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.data.own import OwnData, own_data
from gnl3d_ros.models.folder import WEIGHTS, save_model
from gnl3d_ros.training.batches import batch_of
from gnl3d_ros.training.config import AugmentConfig, RunConfig, read_config
from gnl3d_ros.training.corpus import Corpus, Draft
from gnl3d_ros.training.curriculum import negative_share
from gnl3d_ros.training.learner import (
    Learner,
    build_optimizers,
    checkpoint_step,
    learning_rate,
    load_checkpoint,
    save_checkpoint,
)
from gnl3d_ros.training.metrics import validate
from gnl3d_ros.training.precision import WithoutBf16, has_bf16
from gnl3d_ros.training.prepared import prepared_rooms
from gnl3d_ros.training.stages import first_model
from gnl3d_ros.viz.curves import draw_curves

CHECKPOINT, LOG, CURVES = "checkpoint.safetensors", "log.jsonl", "curves.png"
_GRADIENT_NORM = 2.0


def train(
    config: str, out: Path, own_map: Path | None = None, sentences: Sequence[Path] = ()
) -> None:
    """Train by a built-in recipe or a YAML file into the model folder `out`, or resume there."""
    recipe = read_config(config)
    own = replace(
        recipe.own,
        map=str(own_map) if own_map else recipe.own.map,
        sentences=tuple(map(str, sentences)) or recipe.own.sentences,
    )
    Run(replace(recipe, own=own), out).advance(recipe.steps)


def _real_data(config: RunConfig) -> tuple[OwnData | None, OwnData | None]:
    """The real rooms to train on, and those to validate on."""
    own, data = config.own, config.data
    if not own.map and own.sentences:
        raise ValueError("--sentences needs --map, the map that they are about")
    if not own.map and not data.rooms:
        raise ValueError("this recipe generates no rooms, so it needs --map")
    trained, held = own_data(prepared_rooms(own.map, own.cache), own) if own.map else (None, None)
    if held is None and not data.validation_rooms:
        raise ValueError("no room is left for validation: raise own.held_out or validation_rooms")
    return trained, held


class Run:
    """One training run, taken up where its folder's checkpoint left it."""

    def __init__(self, config: RunConfig, out: Path) -> None:
        self.config, self.out = config, out
        self.step = checkpoint_step(out / CHECKPOINT, config)
        if not self.step and (out / WEIGHTS).exists():
            raise ValueError(f"{out} holds a model but no checkpoint; choose a new folder")
        self.own, self.held_out = _real_data(config)
        self.accelerator = accelerator = Accelerator(
            cpu=not torch.cuda.is_available(),
            mixed_precision=config.mixed_precision if has_bf16() else "no",
        )
        if config.data.batches_per_step % accelerator.num_processes:
            raise ValueError("data.batches_per_step must be a multiple of the number of processes")
        out.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(config.seed)
        self.model = first_model(config, self.own, out, accelerator).to(accelerator.device).eval()
        classes = len(self.own.lexicon.kinds if self.own else kinds()) + 1
        self.learner = Learner(self.model, config, classes).to(accelerator.device)
        self.optimizers = build_optimizers(self.learner, config.optimizer)
        if self.step:
            load_checkpoint(out / CHECKPOINT, self.learner, self.optimizers)
        self.prepared = accelerator.prepare(self.learner)

    def advance(self, until: int) -> None:
        """Train up to step `until`, validating and saving on the way."""
        config, quiet = self.config, not self.accelerator.is_main_process
        if self.step >= until:
            return save_model(self.model, self.out) if not quiet else None
        data = config.data
        corpus = Corpus(self.model, data, data.rooms, (config.seed, 0), quiet, self.own)
        plain = replace(data, augment=AugmentConfig())
        held_out = Corpus(
            self.model, plain, data.validation_rooms, (config.seed, 1), quiet, self.held_out
        )
        drafts = [held_out.draft(step, 0) for step in range(config.data.validation_batches)]
        history: dict[str, list[float]] = defaultdict(list)
        bar = trange(
            self.step,
            until,
            initial=self.step,
            total=config.steps,
            desc="listener",
            disable=quiet,
            smoothing=0.02,
        )
        for _ in bar:
            for name, loss in self.learn(corpus).items():
                history[name].append(loss)
            bar.set_postfix(
                loss=f"{sum(values[-1] for values in history.values()):.2f}", refresh=False
            )
            if (self.step % config.checkpoint_steps == 0 or self.step == until) and not quiet:
                self._record(
                    {name: sum(v) / len(v) for name, v in history.items()}, held_out, drafts
                )
                history.clear()
        return self.accelerator.wait_for_everyone()

    def learn(self, corpus: Corpus) -> dict[str, float]:
        """One step of the optimisers, on this process's share of the step's batches."""
        config, accelerator = self.config, self.accelerator
        lanes = range(
            accelerator.process_index, config.data.batches_per_step, accelerator.num_processes
        )
        progress, own = self.step / config.first_cycle, config.own
        if config.first_cycle < config.steps:
            self.model.listener.focuses = progress >= 1
        negatives = negative_share(config.curriculum, progress)
        other_share = own.other_share * (progress / own.fade if progress < own.fade else 1)
        for lane in lanes:
            with nullcontext() if lane == lanes[-1] else accelerator.no_sync(self.prepared):
                with accelerator.autocast():
                    batch = batch_of(corpus, corpus.draft(self.step, lane), other_share)
                losses = self.prepared(batch, negatives)[1]
                accelerator.backward(sum(losses.values()) / len(lanes))
        torch.nn.utils.clip_grad_norm_(
            self.learner.parameters(), _GRADIENT_NORM, error_if_nonfinite=True, foreach=True
        )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["share"] * learning_rate(config, self.step)
            with nullcontext() if has_bf16() else WithoutBf16():
                optimizer.step()
            optimizer.zero_grad()
        self.step += 1
        return {name: loss.item() for name, loss in losses.items()}

    def _record(self, losses: dict[str, float], held_out: Corpus, drafts: Sequence[Draft]) -> None:
        """Validate, log, and save the checkpoint and the model."""
        batches = (batch_of(held_out, draft, self.config.own.other_share) for draft in drafts)
        with self.accelerator.autocast():
            metrics = validate(self.learner, batches, self.model.config.thresholds)
        with (self.out / LOG).open("a", encoding="utf-8") as log:
            log.write(
                json.dumps({"step": self.step, "losses": losses, "validation": metrics}) + "\n"
            )
        save_checkpoint(
            self.out / CHECKPOINT, self.learner, self.optimizers, self.config, self.step
        )
        save_model(self.model, self.out)
        draw_curves(self.out / LOG, self.out / CURVES)

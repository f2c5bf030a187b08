"""`gnl3d train`: the point encoder first, then the listener, on generated rooms."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from safetensors.torch import load_file, save_file
from tqdm import trange

from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.data.own import OwnData
from gnl3d_ros.models.folder import WEIGHTS, Model, load_model, save_model
from gnl3d_ros.models.text import TextEncoder
from gnl3d_ros.training.batches import Corpus, Draft
from gnl3d_ros.training.config import RunConfig, read_config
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
from gnl3d_ros.training.points import train_point_encoder
from gnl3d_ros.viz.curves import draw_curves

CHECKPOINT, POINT_ENCODER, LOG, CURVES = (
    "checkpoint.safetensors",
    "point_encoder.safetensors",
    "log.jsonl",
    "curves.png",
)
_GRADIENT_NORM = 2.0


def train(
    config: str, out: Path, own_map: Path | None = None, sentences: Path | None = None
) -> None:
    """Train by a built-in recipe or a YAML file into the model folder `out`, or resume there."""
    recipe = read_config(config)
    given: dict[str, Any] = {
        name: str(path) for name, path in (("map", own_map), ("sentences", sentences)) if path
    }
    if sentences and not (own_map or recipe.data.map):
        raise ValueError("--sentences needs --map, the map that they are about")
    run = Run(replace(recipe, data=replace(recipe.data, **given)), out)
    run.advance(run.config.steps)


class Run:
    """One training run, taken up where its folder's checkpoint left it."""

    def __init__(self, config: RunConfig, out: Path) -> None:
        self.config, self.out = config, out
        self.step = checkpoint_step(out / CHECKPOINT, config)
        if not self.step and (out / WEIGHTS).exists():
            raise ValueError(f"{out} holds a model but no checkpoint; choose a new folder")
        self.own = OwnData(config.data.map, config.data.sentences) if config.data.map else None
        self.accelerator = accelerator = Accelerator(
            cpu=not torch.cuda.is_available(), mixed_precision=config.mixed_precision
        )
        if config.data.batches_per_step % accelerator.num_processes:
            raise ValueError("data.batches_per_step must be a multiple of the number of processes")
        out.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(config.seed)
        self.model = self._first_model().to(accelerator.device).eval()
        self.learner = Learner(self.model, config).to(accelerator.device)
        self.optimizers = build_optimizers(self.learner, config.optimizer)
        if self.step:
            load_checkpoint(out / CHECKPOINT, self.learner, self.optimizers)
        self.prepared = accelerator.prepare(self.learner)

    def advance(self, until: int) -> None:
        """Train up to step `until`, validating and saving on the way."""
        config, quiet = self.config, not self.accelerator.is_main_process
        if self.step >= until:
            return save_model(self.model, self.out) if not quiet else None
        corpus = Corpus(
            self.model, config.data, config.data.rooms, (config.seed, 0), quiet, self.own
        )
        held_out = Corpus(
            self.model, config.data, config.data.validation_rooms, (config.seed, 1), quiet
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
            for name, loss in self._learn(corpus).items():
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

    def _first_model(self) -> Model:
        config, stored = self.config, self.out / POINT_ENCODER
        if config.start_from is not None:
            return load_model(None if config.start_from == "default" else config.start_from)
        model = Model(replace(config.model, classes=tuple(kinds())), TextEncoder(config.model.text))
        with self.accelerator.main_process_first():
            if not stored.exists():
                encoder = model.points.requires_grad_(True)
                accuracy = train_point_encoder(
                    encoder,
                    model.config.classes,
                    config.points,
                    config.seed,
                    self.accelerator.device,
                )
                self.accelerator.print(f"point encoder: {accuracy:.1%} right on held-out scans")
                save_file(
                    encoder.requires_grad_(False).state_dict(), stored.with_suffix(".partial")
                )
                stored.with_suffix(".partial").replace(stored)
            model.points.load_state_dict(load_file(stored))
        return model

    def _learn(self, corpus: Corpus) -> dict[str, float]:
        """One step of the optimisers, on this process's share of the step's batches."""
        config, accelerator = self.config, self.accelerator
        lanes = range(
            accelerator.process_index, config.data.batches_per_step, accelerator.num_processes
        )
        negatives = negative_share(config.curriculum, self.step / config.steps)
        for lane in lanes:
            with nullcontext() if lane == lanes[-1] else accelerator.no_sync(self.prepared):
                with accelerator.autocast():
                    batch = corpus.batch(corpus.draft(self.step, lane))
                losses = self.prepared(batch, negatives)[1]
                accelerator.backward(sum(losses.values()) / len(lanes))
        torch.nn.utils.clip_grad_norm_(
            self.learner.parameters(), _GRADIENT_NORM, error_if_nonfinite=True, foreach=True
        )
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["share"] * learning_rate(config, self.step)
            optimizer.step()
            optimizer.zero_grad()
        self.step += 1
        return {name: loss.item() for name, loss in losses.items()}

    def _record(self, losses: dict[str, float], held_out: Corpus, drafts: Sequence[Draft]) -> None:
        """Validate, log, and save the checkpoint and the model."""
        with self.accelerator.autocast():
            metrics = validate(
                self.learner, map(held_out.batch, drafts), self.model.config.thresholds
            )
        with (self.out / LOG).open("a", encoding="utf-8") as log:
            log.write(
                json.dumps({"step": self.step, "losses": losses, "validation": metrics}) + "\n"
            )
        save_checkpoint(
            self.out / CHECKPOINT, self.learner, self.optimizers, self.config, self.step
        )
        save_model(self.model, self.out)
        draw_curves(self.out / LOG, self.out / CURVES)

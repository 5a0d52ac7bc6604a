"""Gradient descent on an NNUE's weights as floats, with PyTorch, on a GPU if there is one."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from outply.learn.nnue.store import LABEL, Block, Store
from outply.nn.nnue import MOST_SUM, ONE, PHASES, Nnue, head_of

_BUFFER_BYTES = 64 << 20
"""So much of the store is shuffled together."""
_BATCH_ROWS = 128, 1024
_LEAST_STEPS, _LEAST_PASS_STEPS = 1000, 400
_RATE, _WARMING_SHARE = 5e-3, 0.05
_BEGINNER_ROWS = 200_000
"""Beyond so many rows learned from, the rate falls with their square root."""
_MEMORY_PASSES = 0.4
"""Weights decay within so much of a pass. Otherwise they would learn each game's luck by heart."""
_RETURN_SHARE = 0.6
"""Of a target. The rest is the search's value."""
_MOST_HEAD_WEIGHT = 1.0
_CLIPPING_STEPS = 64
_SAMPLED_BLOCKS = 64


class Learner:
    def __init__(self, network: Nnue) -> None:
        self._network, self._is_stopped, self.share_done = network, False, 0.0
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        torch.set_num_threads(1)  # With more, sums depend on how many, and so would the weights.
        rows, biases, heads, offsets = network.as_floats()
        # The heads share most of their weights, so that each learns from the others' positions.
        shared = heads.mean(1, keepdims=True)
        # The fused optimiser ignores strides, so the weights must lie in the gradient's order.
        parts = map(np.ascontiguousarray, (rows, biases, shared, heads - shared, offsets))
        self._tensors = [torch.tensor(x, device=self._device, requires_grad=True) for x in parts]
        self._optimiser = torch.optim.AdamW(self._tensors, fused=True)
        counts = range(len(rows) + 1)
        self._phases = np.array([head_of(count, False, *network.counts) for count in counts])

    def stop(self) -> None:
        self._is_stopped = True

    def network(self) -> Nnue:
        rows, biases, shared, heads, offsets = (x.numpy(force=True) for x in self._tensors)
        return self._network.with_floats([rows, biases, shared + heads, offsets])

    @torch.no_grad()
    def loss_on(self, store: Store, blocks: list[Block]) -> float:
        return float(torch.stack([self._loss(store.read(each))[0] for each in blocks]).mean())

    def learn(
        self, store: Store, blocks: list[Block], count: int, known: int, seed: Any, decay: float = 1
    ) -> float:
        """From `count` rows of these blocks. Returns the mean loss of the last tenth.

        The weights have learned from `known` rows before. `decay` multiplies the weight decay.
        """
        self.share_done, size = 0.0, int(np.clip(count // _LEAST_STEPS, *_BATCH_ROWS))
        steps, losses = max(count // size, _LEAST_STEPS), list[torch.Tensor]()
        pass_steps = max(sum(each.rows for each in blocks), known, _LEAST_PASS_STEPS * size) / size
        rate = _RATE / math.sqrt(1 + known / _BEGINNER_ROWS)
        memory = _MEMORY_PASSES * _repeats(store, blocks[-_SAMPLED_BLOCKS:]) ** 2 / decay
        self._optimiser.param_groups[0]["weight_decay"] = 1 / (_RATE * memory * pass_steps)
        batches = _batches(store, blocks, size, np.random.default_rng(seed))
        for step, rows in enumerate(itertools.islice(batches, steps)):
            self.share_done = done = (step + 0.5) / steps
            loss = self._step(rows, rate * min(done / _WARMING_SHARE, 1 - done))
            if step % _CLIPPING_STEPS == 0:
                self._clip()
            if step >= 0.9 * steps - 1 or self._is_stopped:
                losses.append(loss)
            if self._is_stopped:
                break
        self._clip()
        is_finite = all(tensor.isfinite().all() for tensor in self._tensors)
        return float(torch.stack(losses).mean()) if is_finite else math.nan

    def _loss(self, rows: Any) -> tuple[torch.Tensor, torch.Tensor, Any, Any]:
        """Also the first layer's sums, and the row and the input of each bit that is set."""
        weights, biases, shared, heads, offsets = self._tensors
        bits = np.unpackbits(rows[:, :-1].view(np.uint8), axis=1, bitorder="little")
        positions, inputs = np.divmod(
            np.flatnonzero(bits.view(bool)).astype(np.int32), len(weights)
        )
        counts, label = np.bincount(positions, minlength=len(rows)), rows[:, -1].view(LABEL)
        value, later = (self._tensor(label[name].astype(np.float32)) for name in ("value", "later"))
        head = self._tensor(self._phases[counts] + PHASES * label["is_other"])

        sums = self._sums(weights.detach(), inputs, counts).requires_grad_()
        units = functional.hardtanh_(sums + biases, 0, 1).square()
        outputs = torch.addmm(offsets, units, shared + heads).gather(1, head[:, None])[:, 0]
        loss = functional.mse_loss(outputs.tanh(), value.lerp(later, _RETURN_SHARE))
        return loss, sums, positions, inputs

    def _step(self, rows: Any, rate: float) -> torch.Tensor:
        (loss, sums, positions, inputs), weights = self._loss(rows), self._tensors[0]
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        # The first layer's gradient is the same sum the other way round. PyTorch's own way to it
        # takes ten times as long.
        by_input = positions[np.argsort(inputs.astype(np.int16), kind="stable")]
        weights.grad = self._sums(sums.grad, by_input, np.bincount(inputs, minlength=len(weights)))
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        return loss.detach()

    def _sums(self, table: Any, places: Any, counts: Any) -> torch.Tensor:
        """Of the rows at the first so many places, at the next so many, and so on."""
        starts = self._tensor((counts.cumsum() - counts).astype(np.int32))
        return functional.embedding_bag(self._tensor(places), table, starts, mode="sum")

    def _tensor(self, array: Any) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    @torch.no_grad()
    def _clip(self) -> None:
        """Keep each unit's sum within 16 bits for any inputs, even once the weights are rounded."""
        weights, biases, shared, heads, _ = self._tensors
        reach = (weights.abs().sum(0) + weights.sum(0).abs()) / 2 + biases.abs()
        factors = ((MOST_SUM - len(weights) / 2 - 8) / ONE / reach).clamp(max=1)
        weights *= factors
        biases *= factors
        for tensor in (shared, heads):
            tensor.clamp_(-_MOST_HEAD_WEIGHT, _MOST_HEAD_WEIGHT)


def _repeats(store: Store, blocks: list[Block]) -> float:
    """How often a position comes up. In a small game that is often, and luck evens out."""
    inputs = [row.tobytes() for each in blocks for row in store.read(each)[:, :-1]]
    return len(inputs) / len(set(inputs))


def _batches(store: Store, blocks: list[Block], size: int, chooser: Any) -> Iterator[Any]:
    """Pass after pass, a buffer of random blocks at a time."""
    buffers = math.ceil(sum(8 * x.words * x.rows for x in blocks) / _BUFFER_BYTES)
    while True:
        for part in np.array_split(chooser.permutation(len(blocks)), min(buffers, len(blocks))):
            rows = np.concatenate([store.read(blocks[at]) for at in part])
            order = chooser.permutation(len(rows))
            for chosen in np.array_split(order, max(len(rows) // size, 1)):
                yield rows.take(chosen, 0)

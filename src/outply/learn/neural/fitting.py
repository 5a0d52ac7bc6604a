"""Gradient descent on examples from a replay buffer, with PyTorch, on a GPU if there is one."""

import dataclasses
import math

import numpy as np
import torch
from torch.nn import functional

from outply.learn.neural.examples import Examples, ReplayBuffer
from outply.learn.plans import NetworkPlan
from outply.nn.network import FIRST_MOVE, VALUE, Network

Losses = tuple[float, float]
"""The means, of the value and of the policy."""

_BATCH_EXAMPLES = 64, 512
"""The fewest and the most. A small game needs more steps than large batches would give it."""
_USES = {"alphazero": 6, "td": 2}
"""How often each position is learned from, on average, if it has no images."""
_ROUNDS_KEPT = {"alphazero": 60, "td": 16}
_FIRST_RATE, _LAST_RATE = {"alphazero": 3e-3, "td": 1e-3}, 1e-5
_DECAY = 0.02
_WARMING_STEPS = 50
_NO_LOGIT = -1e9


class Learner:
    def __init__(self, network: Network, plan: NetworkPlan, symmetries: int) -> None:
        self._plan, self._uses = plan, _USES[plan.method] / math.sqrt(1 + symmetries)
        self._buffer: ReplayBuffer | None = None
        self._is_stopped = False
        self.share = 1.0
        """Of the next examples, as many as a round of the usual length gives. It sets the steps."""
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        torch.set_num_threads(1)  # With more, sums depend on how many, and so would the weights.
        self._take(network)

    def _take(self, network: Network) -> None:
        self._network, self._steps = network, 0
        self._layers = [
            tuple(torch.tensor(each, device=self._device, requires_grad=True) for each in layer)
            for layer in network.layers
        ]
        tensors = [tensor for layer in self._layers for tensor in layer]
        self._optimiser = torch.optim.AdamW(tensors, weight_decay=_DECAY, fused=True)

    def network(self) -> Network:
        layers = tuple(
            (weights.numpy(force=True).copy(), biases.numpy(force=True).copy())
            for weights, biases in self._layers
        )
        return dataclasses.replace(self._network, layers=layers)

    def stop(self) -> None:
        self._is_stopped = True

    def learn(self, new: Examples | None, games: int, share_done: float) -> Losses:
        assert new is not None
        plan = self._plan
        buffer = self._buffer = self._buffer or ReplayBuffer(_ROUNDS_KEPT[plan.method] * new.size)
        buffer.add(new)
        self._make_room(new)
        chooser = np.random.default_rng([plan.seed % (1 << 64), games])
        # Early examples soon go stale, so the window grows with the run.
        window = min(buffer.size, int(new.size * (1 + self.share * games / plan.round_games / 3)))
        size = int(np.clip(self.share * new.size // 8, *_BATCH_EXAMPLES))
        rate = max(_FIRST_RATE[plan.method] * (1 - min(share_done, 1)) ** 2, _LAST_RATE)
        totals, count = torch.zeros(2, device=self._device), 0
        steps = self._uses * self.share * new.size / size
        while count < steps and not (count and self._is_stopped):
            totals += self._step(buffer.latest(chooser.integers(window, size=size)), rate)
            count += 1
        is_finite = all(tensor.isfinite().all() for layer in self._layers for tensor in layer)
        value, policy = (totals / max(count, 1)).tolist()
        return (value, policy) if is_finite else (math.nan, math.nan)

    def _make_room(self, new: Examples) -> None:
        """For inputs and moves that had not come up before. They start with no weight."""
        rows = max(int(new.inputs.max(initial=0)) + 1 - len(self._layers[0][0]), 0)
        width = max(int(new.outputs.max(initial=-1)) + 1 + FIRST_MOVE - len(self._layers[-1][1]), 0)
        if rows or width:
            first, *middle, last = self.network().layers
            first = np.pad(first[0], ((0, rows), (0, 0))), first[1]
            last = np.pad(last[0], ((0, 0), (0, width))), np.pad(last[1], (0, width))
            self._take(dataclasses.replace(self._network, layers=(first, *middle, last)))

    def outputs(self, batch: Examples) -> torch.Tensor:
        places, amounts = self._tensor(batch.inputs).long(), self._tensor(batch.amounts)
        values = torch.zeros(batch.size, len(self._layers[0][0]), device=self._device)
        values.scatter_add_(1, places.clamp_(min=0), amounts)
        for weights, biases in self._layers[:-1]:
            values = torch.addmm(biases, values, weights).relu_()
        return torch.addmm(self._layers[-1][1], values, self._layers[-1][0])

    def _tensor(self, column: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(column).to(self._device)

    def _losses(self, batch: Examples) -> torch.Tensor:
        outputs = self.outputs(batch)
        targets = (self._tensor(batch.targets) / self._network.scale).clamp(-1, 1)
        value_loss = functional.mse_loss(outputs[:, VALUE : targets.shape[1]].tanh(), targets)
        if not batch.outputs.shape[1]:
            return torch.stack([value_loss, torch.zeros_like(value_loss)])
        places, shares = self._tensor(batch.outputs).long(), self._tensor(batch.shares).float()
        logits = outputs.gather(1, places + FIRST_MOVE).masked_fill(places < 0, _NO_LOGIT)
        policy_loss = -(shares * logits.log_softmax(1)).sum() / batch.size
        return torch.stack([value_loss, policy_loss])

    def _step(self, batch: Examples, rate: float) -> torch.Tensor:
        self._steps += 1
        self._optimiser.param_groups[0]["lr"] = rate * min(self._steps / _WARMING_STEPS, 1)
        self._optimiser.zero_grad()
        losses = self._losses(batch)
        losses.sum().backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        return losses.detach()

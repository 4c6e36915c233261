"""Train a PyTorch network on shuffled rows. Arguments: HIDDEN BATCH STEPS RATE"""

import json
import sys

import torch
from exchange import fastest, load
from torch import nn

hidden, batch, steps, rate = *map(int, sys.argv[1:4]), float(sys.argv[4])
x, y, test_x, test_y = map(torch.from_numpy, load("fit") + load("test"))
batches = list(zip(x.split(batch), y.long().split(batch)))[: len(y) // batch]


def train(threads):
    torch.set_num_threads(threads)
    torch.manual_seed(1)
    net = nn.Sequential(
        nn.Linear(x.shape[1], hidden),
        nn.ReLU(),
        nn.Linear(hidden, hidden),
        nn.ReLU(),
        nn.Linear(hidden, 2),
    )
    optimiser = torch.optim.AdamW(net.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.1, cycle_momentum=False
    )
    for step in range(steps):
        inputs, labels = batches[step % len(batches)]
        optimiser.zero_grad()
        nn.functional.cross_entropy(net(inputs), labels).backward()
        optimiser.step()
        schedule.step()
    return net


# So small a network can be faster on one thread.
runs = [fastest(lambda: train(threads)) for threads in {1, torch.get_num_threads()}]
seconds, net = min(runs, key=lambda run: run[0])
accuracy = (net(test_x).argmax(1) == test_y).float().mean()
print(json.dumps({"seconds": seconds, "accuracy": float(accuracy)}))

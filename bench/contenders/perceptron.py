"""The training step of examples/digits/network.js in PyTorch, with the gradients written out, which spares it the tape."""

import torch
import torch.nn.functional as F

BATCH = 128


class Perceptron:
    def __init__(self, images: torch.Tensor, labels: torch.Tensor):
        self.images, self.targets = images, F.one_hot(labels).float()
        self.picks = torch.arange(BATCH, device="cuda")
        self.successors = (torch.arange(len(labels), device="cuda") + BATCH) % len(labels)
        torch.manual_seed(1)
        shapes = [(images.shape[1], 256), (256,), (256, 10), (10,)]
        self.parameters = [torch.empty(shape, device="cuda").uniform_(-0.06, 0.06) for shape in shapes]
        for parameter in self.parameters:
            parameter.grad = torch.zeros_like(parameter)
        self.optimizer = torch.optim.AdamW(self.parameters, lr=0.003, weight_decay=0.2, fused=True, capturable=True)

    def step(self) -> torch.Tensor:
        """Returns the chance that was given to each sample's label."""
        w1, b1, w2, b2 = self.parameters
        x, expected = self.images[self.picks], self.targets[self.picks]
        self.picks.copy_(self.successors[self.picks])
        hidden = torch.addmm(b1, x, w1).relu_()
        predicted = torch.addmm(b2, hidden, w2).softmax(1)
        logits_grad = predicted - expected
        hidden_grad = torch.ops.aten.threshold_backward(logits_grad @ w2.T, hidden, 0)
        torch.mm(x.T, hidden_grad, out=w1.grad)
        torch.sum(hidden_grad, 0, out=b1.grad)
        torch.mm(hidden.T, logits_grad, out=w2.grad)
        torch.sum(logits_grad, 0, out=b2.grad)
        self.optimizer.step()
        return torch.linalg.vecdot(predicted, expected)

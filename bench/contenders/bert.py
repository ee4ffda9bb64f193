"""The layer of examples/semantic-search/bert.js, in PyTorch. No sentence is padded, so it needs no mask."""

import torch
import torch.nn.functional as F


class Layer:
    def __init__(self, config: dict, tensors: dict[str, torch.Tensor]):
        self.config, self.tensors = config, tensors
        for kind in ["weight", "bias"]:
            tensors[f"qkv.{kind}"] = torch.cat([tensors[f"attention.self.{name}.{kind}"] for name in ["query", "key", "value"]])

    def pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]

    def output(self, name: str, branch: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
        total = F.linear(branch, *self.pair(f"{name}.dense")).add_(x)
        return F.layer_norm(total, x.shape[-1:], *self.pair(f"{name}.LayerNorm"), self.config["epsilon"])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        q, keys, values = F.linear(x, *self.pair("qkv")).unflatten(2, (3, self.config["heads"], -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(q, keys, values).transpose(1, 2).flatten(2)
        x = self.output("attention.output", attended, x)
        return self.output("output", F.gelu(F.linear(x, *self.pair("intermediate.dense"))), x)

"""The decoder of examples/chat/llama.js, in PyTorch with bf16."""

import torch
import torch.nn.functional as F


class Llama:
    def __init__(self, config: dict, weights: dict[str, torch.Tensor]):
        self.config, self.weights = config, weights
        size = config["headSize"]
        frequencies = torch.tensor(config["frequencies"], device="cuda")
        angles = torch.outer(torch.arange(config["context"], device="cuda"), frequencies).repeat(1, 2)
        self.cos, self.sin = angles.cos().bfloat16(), angles.sin().bfloat16()
        self.cache = self.cos.new_zeros(config["layers"], 2, 1, config["cacheHeads"], config["context"], size)

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return F.rms_norm(x, x.shape[-1:], self.weights[f"{name}.weight"], self.config["epsilon"])

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return F.linear(x, self.weights[f"{name}.weight"])

    def forward(self, tokens: torch.Tensor, start: int) -> torch.Tensor:
        """The logits after a whole prompt, or after one further token at position `start`."""
        count, size = len(tokens), self.config["headSize"]
        end = start + count
        cos, sin = self.cos[start:end], self.sin[start:end]
        x = self.weights["model.embed_tokens.weight"][tokens]
        for at, (keys, values) in enumerate(self.cache):
            layer = f"model.layers.{at}"
            normed = self.norm(x, f"{layer}.input_layernorm")
            q, k, v = (self.linear(normed, f"{layer}.self_attn.{n}_proj").view(1, count, -1, size).transpose(1, 2) for n in "qkv")
            q, k = (t * cos + torch.cat((-t[..., size // 2 :], t[..., : size // 2]), -1) * sin for t in (q, k))
            keys[:, :, start:end], values[:, :, start:end] = k, v
            heads = F.scaled_dot_product_attention(q, keys[:, :, :end], values[:, :, :end], is_causal=count > 1, enable_gqa=True)
            x = x + self.linear(heads.transpose(1, 2).reshape(count, -1), f"{layer}.self_attn.o_proj")
            normed = self.norm(x, f"{layer}.post_attention_layernorm")
            gated = F.silu(self.linear(normed, f"{layer}.mlp.gate_proj")) * self.linear(normed, f"{layer}.mlp.up_proj")
            x = x + self.linear(gated, f"{layer}.mlp.down_proj")
        return self.linear(self.norm(x[-1], "model.norm"), "model.embed_tokens")

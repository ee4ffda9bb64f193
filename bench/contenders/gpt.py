"""The training of examples/gpt in PyTorch, with its own gradients. tests/model/losses.py takes its losses from here too."""

import torch
import torch.nn.functional as F
from torch import nn


class Block(nn.Module):
    def __init__(self, width: int, heads: int, dropout):
        super().__init__()
        self.heads, self.dropout = heads, dropout
        self.attention_norm, self.mlp_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.output = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        q, keys, values = self.qkv(self.attention_norm(x)).unflatten(2, (3, self.heads, -1)).transpose(1, 3).unbind(2)
        attended = F.scaled_dot_product_attention(q, keys, values, is_causal=True).transpose(1, 2).flatten(2)
        x = x + self.dropout(self.output(attended))
        return x + self.dropout(self.down(F.gelu(self.up(self.mlp_norm(x)))))


class Gpt(nn.Module):
    def __init__(self, config: dict, text: torch.Tensor, matrices: torch.Tensor, dropout=lambda x: x):
        super().__init__()
        vocabulary, context, width, sequences = (config[name] for name in ["vocabulary", "context", "width", "sequences"])
        self.tokens, self.positions = nn.Embedding(vocabulary, width), nn.Embedding(context, width)
        self.blocks = nn.Sequential(*(Block(width, config["heads"], dropout) for _ in range(config["layers"])))
        self.last_norm, self.head = nn.LayerNorm(width), nn.Linear(width, vocabulary, bias=False)
        self.to(matrices.device)
        decaying, others = ([one for one in self.parameters() if one.dim() == rank] for rank in (2, 1))
        with torch.no_grad():
            for parameter, values in zip(decaying, matrices.split([one.numel() for one in decaying])):
                parameter.copy_(values.view_as(parameter))
            for name, parameter in self.named_parameters():
                if name.endswith("bias"):
                    parameter.zero_()
        groups = [{"params": decaying, "weight_decay": 0.1}, {"params": others, "weight_decay": 0}]
        self.optimizer = torch.optim.AdamW(groups, lr=1e-3, betas=(0.9, 0.99), fused=True, capturable=matrices.is_cuda)
        starts = torch.arange(sequences)[:, None] * (len(text) // sequences)
        self.text, self.places = text, ((starts + torch.arange(context)) % len(text)).to(text.device)

    def step(self) -> torch.Tensor:
        tokens, labels = self.text[self.places], self.text[(self.places + 1) % len(self.text)]
        self.places.add_(tokens.shape[1] + 1).remainder_(len(self.text))
        logits = self.head(self.last_norm(self.blocks(self.tokens(tokens) + self.positions.weight)))
        loss = F.cross_entropy(logits.flatten(0, 1), labels.flatten())
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters(), 1)
        self.optimizer.step()
        return loss.detach()

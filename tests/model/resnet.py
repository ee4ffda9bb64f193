"""Writes resnet.json: the logits that timm's ResNet-18 gives, in f64, for a picture that resnet.test.js draws too.

Needs: pip install timm
"""

import json
from pathlib import Path

import timm
import torch
import torch.nn.functional as F

row, col, channel = torch.meshgrid(torch.arange(200), torch.arange(300), torch.arange(3), indexing="ij")
rings = ((row - 90) ** 2 + (col - 170) ** 2) // (40 + 25 * channel) % 256

model = timm.create_model("resnet18.a1_in1k", pretrained=True).double().eval()
mean, std = (torch.tensor(model.pretrained_cfg[name], dtype=torch.float64)[:, None, None] for name in ["mean", "std"])
scaled = F.interpolate(rings.permute(2, 0, 1)[None].double() / 255, (235, 353), mode="bicubic", antialias=True)
logits = model((scaled[..., 5:229, 64:288] - mean) / std)[0]
values = {"torch": torch.__version__, "timm": timm.__version__, "logits": [round(logit, 6) for logit in logits.tolist()]}
Path(__file__).with_suffix(".json").write_text(json.dumps(values, separators=(",", ":")) + "\n")

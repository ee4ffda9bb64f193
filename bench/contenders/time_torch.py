"""Times Python expressions over CUDA tensors for python.js, by the method of ../measure.js.

Its batches are shorter, since CUDA reports their end at once.
"""

import base64
import ctypes
import functools
import json
import math
import sys
import time

import numpy as np
import scipy.signal
import sparse_jobs
import torch
from bert import Layer
from factorise import ON_GPU, ON_HOST, witness
from gpt import Gpt
from llama import Llama
from perceptron import Perceptron
from torch.cuda import jiterator

DTYPES = {"f32": torch.float32, "f64": torch.float64, "c32": torch.float32, "c64": torch.float64, "bf16": torch.bfloat16, "u32": torch.int32}
torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False
torch.backends.cudnn.benchmark = True
handle = ctypes.c_void_p(torch.cuda.current_blas_handle())
with open("/proc/self/maps") as maps:
    library = ctypes.CDLL(next(line.split()[-1] for line in maps if "libcublas.so" in line))


def cublas(name: str, result: torch.Tensor, *args: object) -> torch.Tensor:
    """Calls cuBLAS directly, so matrices are column-major. A float or complex goes by pointer."""
    real = ctypes.c_double if "D" in name[:1] or name.startswith("Id") else ctypes.c_float

    def convert(arg: object) -> object:
        if isinstance(arg, torch.Tensor):
            return ctypes.c_void_p(arg.data_ptr())
        return (real * 2)(arg.real, arg.imag) if isinstance(arg, (float, complex)) else arg

    # A result among the scalars stays on the GPU, as ours does.
    on_gpu = not any(isinstance(arg, (float, complex)) for arg in args)
    library.cublasSetPointerMode_v2(handle, int(on_gpu))
    status = getattr(library, f"cublas{name}_v2")(handle, *map(convert, args))
    library.cublasSetPointerMode_v2(handle, 0)
    if status != 0:
        raise RuntimeError(f"cublas{name} returned {status}")
    return result


@functools.cache
def kernel(body: str, names: tuple[str, ...]):
    parameters = ", ".join(f"T {name}" for name in names)
    return jiterator._create_jit_fn(f"template <typename T> T of{len(names)}({parameters}) {{ return {body}; }}")


def fused(body: str, **tensors: torch.Tensor) -> torch.Tensor:
    """Evaluates a C++ expression on elements, in one kernel."""
    return kernel(body, tuple(tensors))(*tensors.values())


def create(shape: list[int], dtype: str, start: int, scale=1, shift=0, diagonal=None, pad=0, offset=0, counts=False) -> torch.Tensor:
    shape = shape + ([2] if dtype[0] == "c" else [])
    count = math.prod(shape)
    period = (table.roll(-start) * scale + shift).to(DTYPES[dtype])
    tensor = period.repeat(count // len(period) + 1)[:count].view(shape)
    if counts:
        torch.arange(count, out=tensor)
    if diagonal:
        tensor.fill_diagonal_(diagonal)
    if pad or offset:
        strides = [shape[1] + pad, 1] if len(shape) == 2 else [1]
        tensor = tensor.new_empty(offset + shape[0] * strides[0]).as_strided(shape, strides, offset).copy_(tensor)
    return torch.view_as_complex(tensor) if dtype[0] == "c" else tensor


def measure(call, settle: float) -> list[float]:
    end, count, steady, times = time.perf_counter() + settle, 1, 0, []
    while steady < 2 or len(times) < 5 or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(count):
            call()
        torch.cuda.synchronize()
        seconds = time.perf_counter() - start
        steady = 0 if seconds / count < 0.99 * min(times, default=math.inf) else steady + 1
        times.append(seconds / count)
        if len(times) == 2 and seconds > 1:
            break
        if seconds < 0.02:
            count, times = 2 * count, []
    return times[len(times) // 2 :]


def as_graph(call):
    """Captures a call as a CUDA graph, which is PyTorch's recorded program. Returns what replays it and gives its result."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            call()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = call()
    return lambda: graph.replay() or result


def run(operands: dict, expression: str, on_host: bool, places: list[int], settle: float) -> dict:
    # Capturing a graph leaves cuBLAS on another stream. Asking for the handle brings it back.
    torch.cuda.current_blas_handle()
    tensors = {name: create(**operand) for name, operand in operands.items() if name != "result"}
    if on_host:
        tensors = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
    names = {"torch": torch, "F": torch.nn.functional, "cublas": cublas, "fused": fused, "np": np, "scipy": scipy}
    call = eval(f"lambda: {expression}", names | tensors)
    result = torch.as_tensor(call())
    found = (torch.view_as_real(result) if result.is_complex() else result).flatten()[places]
    # cuBLAS counts positions from 1.
    found = (found - 1 if result.dtype == torch.int32 and "cublas" in expression else found).tolist()
    return {"seconds": measure(call, settle), "found": found, "slack": 8 if result.dtype == torch.bfloat16 else 1}


@torch.inference_mode()
def decode(config: dict, weights: dict, tokens: list[int], whole: bool, graphed: bool, settle: float) -> dict:
    """Times the last token after the others, or else the whole prompt."""
    model = Llama(config, {name: create(**operand) for name, operand in weights.items()})
    ids = torch.tensor(tokens, device="cuda")
    model.forward(ids, 0)
    start = 0 if whole else len(tokens) - 1

    def step() -> tuple[torch.Tensor, torch.Tensor]:
        logits = model.forward(ids[start:], start)
        return logits, logits.argmax()

    call = as_graph(step) if graphed else step
    return {"seconds": measure(call, settle), "found": call()[0][:256].tolist()}


@torch.no_grad()
def train(images: list[float], labels: list[int], settle: float) -> dict:
    samples = torch.tensor(images, device="cuda").view(len(labels), -1)
    network = Perceptron(samples, torch.tensor(labels, device="cuda"))
    step = as_graph(network.step)
    return {"seconds": measure(step, settle), "chances": step().tolist()}


@torch.inference_mode()
def encode(config: dict, operands: dict, sentences: int, settle: float) -> dict:
    tensors = {name: create(**operand) for name, operand in operands.items()}
    layer, x = Layer(config, tensors), tensors["x"].unflatten(0, (sentences, -1))
    call = as_graph(lambda: layer.forward(x))
    return {"seconds": measure(call, settle), "found": call().flatten(0, 1)[[0, -1]].flatten().tolist()}


def train_gpt(config: dict, text: list[int], matrices: dict, steps: int, settle: float) -> dict:
    model = Gpt(config, torch.tensor(text, device="cuda"), create(**matrices))
    losses = [model.step().item() for _ in range(steps)]
    return {"seconds": measure(as_graph(model.step), settle), "losses": losses}


def factorise(job: str, n: int, on_host: bool, settle: float, count=None, symmetric=False, dominant=False, double=False) -> dict:
    dtype = "f64" if double else "f32"
    A, b = create([count, n, n] if count else [n, n], dtype, 0), create([n], dtype, 0)
    if symmetric:
        A = A.tril() + A.tril(-1).mT
    if dominant:
        A = A + n * torch.eye(n, device="cuda")
    function, operands = (ON_HOST[job], [A.cpu().numpy(), b.cpu().numpy()]) if on_host else (ON_GPU[job], [A, b])
    result = torch.as_tensor(function(*operands)).cpu().numpy()
    return {"seconds": measure(lambda: function(*operands), settle), "witness": witness(job, result, n)}


def gaussian_process(times: list[float], values: list[float], params: list[float], double: bool, with_gradient: bool, settle: float) -> dict:
    t, y, both = (torch.tensor(data, dtype=torch.float64 if double else torch.float32, device="cuda") for data in (times, values, params))
    identity = torch.eye(len(t), dtype=t.dtype, device="cuda")
    both.requires_grad_(with_gradient)

    def call() -> torch.Tensor:
        L = torch.linalg.cholesky_ex((-(((t[:, None] - t) / both[0]) ** 2)).exp() + both[1] * identity).L
        value = torch.linalg.solve_triangular(L, y[:, None], upper=False).square().sum() / 2 + L.diagonal().log().sum()
        return torch.cat([value[None], *(torch.autograd.grad(value, both) if with_gradient else [])])

    return {"seconds": measure(call, settle), "found": call().tolist()}


def cusparse(settle: float, **problem) -> list[float]:
    return min((measure(call, settle / 2) for call in sparse_jobs.products(**problem)), key=np.median)


def scipy_step(name: str, settle: float) -> list[float]:
    return [seconds / sparse_jobs.STEPS for seconds in measure(sparse_jobs.steps(name), settle)]


def scipy_job(name: str, size: int, settle: float) -> list[float]:
    return measure(getattr(sparse_jobs, name)(size), settle)


JOBS = {job.__name__: job for job in [run, decode, encode, train, train_gpt, factorise, gaussian_process, cusparse, scipy_step, scipy_job]}
print("ready", flush=True)
table = torch.frombuffer(bytearray(base64.b64decode(input())), dtype=torch.float64).cuda()
for line in sys.stdin:
    try:
        job, args = json.loads(line)
        answer = json.dumps(JOBS[job](**args), allow_nan=False)
    except Exception as error:
        answer = json.dumps({"error": str(error)})
    print(answer, flush=True)

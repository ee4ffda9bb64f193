"""Times Python expressions over CUDA tensors for torch.js, by the method of ../measure.js."""

import base64
import ctypes
import json
import math
import sys
import time

import torch

DTYPES = {"f32": torch.float32, "f64": torch.float64, "c32": torch.float32, "bf16": torch.bfloat16}
torch.backends.cuda.matmul.allow_tf32 = False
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


def create(operand: dict) -> torch.Tensor:
    period = torch.frombuffer(bytearray(base64.b64decode(operand["period"])), dtype=torch.float64)
    shape = operand["shape"] + ([2] if operand["dtype"] == "c32" else [])
    count = math.prod(shape)
    tensor = period.cuda().to(DTYPES[operand["dtype"]]).repeat(count // len(period) + 1)[:count].view(shape)
    if "diagonal" in operand:
        tensor.fill_diagonal_(operand["diagonal"])
    return torch.view_as_complex(tensor) if operand["dtype"] == "c32" else tensor


def run(operands: dict, expression: str, places: list[int], settle: float) -> dict:
    call = eval(f"lambda: {expression}", {"torch": torch, "cublas": cublas} | {k: create(v) for k, v in operands.items()})
    result = call()
    found = (torch.view_as_real(result) if result.is_complex() else result).flatten()[places].tolist()
    end, count, best, steady = time.perf_counter() + settle, 1, math.inf, 0
    while steady < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(count):
            call()
        torch.cuda.synchronize()
        seconds = time.perf_counter() - start
        steady = 0 if seconds / count < 0.99 * best else steady + 1
        best = min(best, seconds / count)
        if seconds < 0.05:
            count, steady = 2 * count, 0
    return {"seconds": best, "found": found, "slack": 8 if result.dtype == torch.bfloat16 else 1}


print("ready", flush=True)
for line in sys.stdin:
    try:
        answer = json.dumps(run(**json.loads(line)), allow_nan=False)
    except Exception as error:
        answer = json.dumps({"error": str(error)})
    print(answer, flush=True)

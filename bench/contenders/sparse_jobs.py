"""The matrices of ../cases/sparse.js, and what cuSPARSE and SciPy do with them. Each job gives a call to time."""

import ctypes
import functools
import inspect

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as spl
import torch

SIDE, PAGES = 2000, 3_000_000


def scrambled(count: int, first: int = 0) -> np.ndarray:
    numbers = np.arange(first, first + count, dtype=np.uint32)
    mixed = (numbers ^ (numbers >> 15)) * np.uint32(0x2C1B3C6D)
    return ((mixed ^ (mixed >> 12)) * np.uint32(0x297A2D39) >> 1).astype(np.int32)


@functools.cache
def grid(side: int = SIDE) -> sp.csr_matrix:
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sp.kronsum(line, line).tocsr()


@functools.cache
def graph() -> sp.csr_matrix:
    lengths = (1.5 * (PAGES / (1 + np.arange(PAGES) * 7919 % PAGES)) ** 0.8).astype(int)
    rows = np.repeat(np.arange(PAGES), lengths)
    return sp.csr_matrix((np.ones(len(rows)), (rows, scrambled(len(rows)) % PAGES)), (PAGES, PAGES))


@functools.cache
def library() -> ctypes.CDLL:
    # A first product makes PyTorch load it.
    torch.eye(2, device="cuda").to_sparse_csr() @ torch.ones(2, device="cuda")
    with open("/proc/self/maps") as maps:
        return ctypes.CDLL(next(line.split()[-1] for line in maps if "libcusparse.so" in line))


def cusparse(name: str, *args: object) -> None:
    converted = [ctypes.c_void_p(arg.data_ptr()) if isinstance(arg, torch.Tensor) else arg for arg in args]
    if status := getattr(library(), f"cusparse{name}")(*converted):
        raise RuntimeError(f"cusparse{name} returned {status}")


def created(name: str, *args: object) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    cusparse(name, ctypes.byref(handle), *args)
    return handle


def products(matrix: str, dtype: str, width: int, transposed: bool) -> list:
    """A call for each of cuSPARSE's algorithms: with 32-bit indices, after its preprocessing, and with a transpose stored."""
    A = {"grid": grid, "graph": graph}[matrix]()
    A = (A.T.tocsr() if transposed else A).astype({"f32": "f4", "f64": "f8"}[dtype])
    n, size = A.shape[0], ctypes.c_int64
    numbers = (scrambled(n * width) % 10).astype(A.dtype).reshape(n, width)
    wanted, x = torch.from_numpy(A @ numbers).cuda(), torch.from_numpy(numbers).cuda()
    parts = [torch.from_numpy(part).cuda() for part in (A.indptr.astype("i4"), A.indices.astype("i4"), A.data)]
    real, code = (ctypes.c_float, 0) if dtype == "f32" else (ctypes.c_double, 1)
    int32, row_major, plain = 2, 2, 0
    routine, operations, algorithms = ("SpMV", [plain], [2, 3]) if width == 1 else ("SpMM", [plain, plain], [4, 6, 12])

    def described(dense: torch.Tensor) -> ctypes.c_void_p:
        if width == 1:
            return created("CreateDnVec", size(n), dense, code)
        return created("CreateDnMat", size(n), size(width), size(width), dense, code, row_major)

    def prepared(algorithm: int):
        out, room = torch.zeros_like(x), ctypes.c_size_t()
        csr = created("CreateCsr", size(n), size(n), size(A.nnz), *parts, int32, int32, 0, code)
        one, zero = (real * 1)(1), (real * 1)(0)
        args = [created("Create"), *operations, one, csr, described(x), zero, described(out), code, algorithm]
        cusparse(f"{routine}_bufferSize", *args, ctypes.byref(room))
        buffer = torch.empty(room.value + 1, dtype=torch.uint8, device="cuda")
        cusparse(f"{routine}_preprocess", *args, buffer)
        cusparse(routine, *args, buffer)
        if not torch.equal(out, wanted):
            raise RuntimeError("wrong result")
        # The descriptions only point to the tensors, so the call holds those.
        return lambda held=(parts, x, out): cusparse(routine, *args, buffer)

    return [prepared(algorithm) for algorithm in algorithms]


def solve(solver, A: sp.csr_matrix, b: np.ndarray, tolerance: float, **options) -> tuple:
    # Older releases call it tol.
    name = "rtol" if "rtol" in inspect.signature(solver).parameters else "tol"
    return solver(A, b, atol=0, **{name: tolerance}, **options)


STEPS = 30


def steps(name: str):
    b = scrambled(SIDE**2) % 10 - 4.5
    return lambda: solve(getattr(spl, name), grid(), b, 1e-10, **({"maxiter": STEPS} if name == "cg" else {"restart": STEPS, "maxiter": 1}))


def direct_solve(side: int):
    """SciPy has no multigrid, and on these grids its factorisation is quicker than its cg. That is made beforehand too."""
    factors, b = spl.splu(grid(side).tocsc(), permc_spec="MMD_AT_PLUS_A"), np.ones(side**2)
    return lambda: factors.solve(b)


def tones(side: int):
    """By shift and invert, which is SciPy's quick way to the lowest."""
    return lambda: spl.eigsh(grid(side), 6, sigma=0)


def build(count: int):
    n = count // 10
    rows, cols, values = scrambled(count) % n, scrambled(count, count) % n, scrambled(count) % 10.0
    return lambda: sp.csr_matrix((values, (rows, cols)), (n, n)) @ values[:n]

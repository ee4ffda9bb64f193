"""The factorisations of ../cases/linalg.js, in cuSOLVER through PyTorch, and in NumPy."""

import numpy as np
import torch

# Each returns what its witness is taken from. The functions that end in _ex do not wait to look at the status.
ON_GPU = {
    "cholesky": lambda A, b: torch.linalg.cholesky_ex(A).L,
    "lu": lambda A, b: torch.linalg.lu_factor_ex(A).LU,
    "qr": lambda A, b: torch.geqrf(A).a,
    "bothOfQr": lambda A, b: torch.linalg.qr(A).R,
    # cuSOLVER fails on a batch of 100,000.
    "eigh": lambda A, b: [torch.linalg.eigh(part) for part in A.split(25_000)][0].eigenvalues,
    # Its default, Jacobi's method, is the quicker one only up to about here.
    "svd": lambda A, b: torch.linalg.svd(A, driver="gesvd" if A.shape[-1] > 1024 else None).S,
    "solve": lambda A, b: torch.linalg.solve_ex(A, b).result,
    "lstsq": lambda A, b: torch.linalg.lstsq(A, b[:, None]).solution,
    "inv": lambda A, b: torch.linalg.inv_ex(A).inverse,
    "slogdet": lambda A, b: torch.linalg.slogdet(A).logabsdet,
}

# NumPy has no LU of its own, but slogdet is LAPACK's getrf and n logarithms.
ON_HOST = {
    "cholesky": lambda A, b: np.linalg.cholesky(A),
    "lu": lambda A, b: np.linalg.slogdet(A).logabsdet,
    "qr": lambda A, b: np.linalg.qr(A, mode="raw")[0],
    "bothOfQr": lambda A, b: np.linalg.qr(A).R,
    "eigh": lambda A, b: np.linalg.eigh(A).eigenvalues,
    "svd": lambda A, b: np.linalg.svd(A).S,
    "solve": np.linalg.solve,
    "lstsq": lambda A, b: np.linalg.lstsq(A, b)[0],
    "inv": lambda A, b: np.linalg.inv(A),
    "slogdet": lambda A, b: np.linalg.slogdet(A).logabsdet,
}


def witness(job: str, result: np.ndarray, n: int) -> float:
    """As `witnessOf` in ../cases/linalg.js."""
    flat = np.ravel(result).astype(np.float64)
    if job in ("cholesky", "lu", "qr", "bothOfQr") and flat.size > 1:
        return np.log(np.abs(flat[: n * n : n + 1])).sum()
    return np.abs(flat[:n]).max()

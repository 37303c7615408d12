"""Textbook claims about matrices, each with its model and its hypotheses."""

from slr_sym.matrix import *  # noqa: F403
from slr_sym.symbols import Cov, Delta, E, Eq, Var, constant, i, j, sigma, total

# ruff: noqa: F405
G, penalty = inverse(X.T @ X), constant("lambda", positive=True)
K = inverse(X.T @ X + penalty * I)
A, omega, C, Z = matrix("A", n, n), matrix("Omega", n, n), matrix("C", p, n), matrix("Z", n, p)
U, V, W = matrix("U", n, "q"), matrix("V", "q", n), matrix("W", "q", "q")
R, r = matrix("R", "q", p), matrix("r", "q")
a, d, b, f = matrix("a", n), matrix("d", n), matrix("b", p), matrix("f", p)
X1, X2 = matrix("X1", n, "p1"), matrix("X2", n, "p2")
both, first = blocks([X1, X2]), LeastSquares(X1, "1")
schur, shift = inverse(X2.T @ first.residual_maker @ X2), first.inverse @ X1.T @ X2
x, h = row(X, i), leverage(i)
gls = inverse(X.T @ inverse(omega) @ X) @ X.T @ inverse(omega) @ y
restricted = beta_hat - G @ R.T @ inverse(R @ G @ R.T) @ (R @ beta_hat - r)
general, unbiased, intercept = Model(variance=sigma**2 * omega), [Eq(C @ X, I)], [Eq(X @ f, ones)]
projection = Z @ inverse(Z.T @ Z) @ Z.T


def case(claim, model=None, given=()):
    return claim, model, given


TRUE = {
    "idempotent": case(Eq(H @ H, H)),
    "orthogonal": case(Eq(X.T @ e, 0)),
    "trace": case(Eq(trace(I - H), n - p)),
    "noise": case(Eq(beta_hat - beta, G @ X.T @ epsilon)),
    "variance": case(Eq(Var(beta_hat), sigma**2 * G)),
    "sandwich": case(Eq(Var(beta_hat), G @ X.T @ omega @ X @ G), given=[Eq(Var(epsilon), omega)]),
    "error variance": case(Eq(E(e.T @ e), (n - p) * sigma**2)),
    "variance of RSS": case(Eq(Var(RSS), 2 * (n - p) * sigma**4), normal),
    "uncorrelated": case(Eq(Cov(beta_hat, e), 0)),
    "risk": case(Eq(E(norm(beta_hat - beta) ** 2), sigma**2 * trace(G))),
    "Pythagoras": case(Eq(norm(y) ** 2, norm(H @ y) ** 2 + norm(e) ** 2)),
    "partition": case(Eq(TSS, ESS + RSS), given=intercept),
    "R squared": case(R_squared >= 0, given=intercept),
    "minimum": case(norm(y - X @ b) ** 2 >= RSS),
    "gradient": case(Eq(gradient((y - X @ b).T @ (y - X @ b), b), -2 * X.T @ (y - X @ b))),
    "Hessian": case(Eq(gradient(gradient(norm(y - X @ b) ** 2, b), b), 2 * X.T @ X)),
    "definite": case(X.T @ X > 0),
    "Gauss-Markov": case(Var(C @ y) >= Var(beta_hat), given=unbiased),
    "Aitken": case(Var(C @ y) >= Var(gls), general, unbiased),
    "least squares loses": case(Var(gls) <= Var(beta_hat), general),
    "whitening": case(Eq(omega**0.5 @ inverse(omega) @ omega**0.5, I), given=[omega > 0]),
    "ridge": case(Var(K @ X.T @ y) <= Var(beta_hat)),
    "push-through": case(Eq(K @ X.T, X.T @ inverse(X @ X.T + penalty * I))),
    "Woodbury": case(
        Eq(
            inverse(A + U @ W @ V),
            inverse(A) - inverse(A) @ U @ inverse(inverse(W) + V @ inverse(A) @ U) @ V @ inverse(A),
        )
    ),
    "restricted": case(Eq(R @ restricted, r)),
    "restricted is more precise": case(Var(restricted) <= Var(beta_hat)),
    "partitioned inverse": case(
        Eq(
            inverse(both.T @ both),
            blocks([first.inverse + shift @ schur @ shift.T, -shift @ schur], [-schur @ shift.T, schur]),
        )
    ),
    "Frisch-Waugh-Lovell": case(
        Eq(
            LeastSquares(both).estimates,
            blocks(
                [first.estimates - shift @ schur @ X2.T @ first.residuals], [schur @ X2.T @ first.residuals]
            ),
        )
    ),
    "two-stage": case(Eq(inverse(X.T @ projection @ X) @ X.T @ projection @ y, inverse(Z.T @ X) @ Z.T @ y)),
    "Sherman-Morrison": case(Eq(inverse(X.T @ X - x @ x.T), G + G @ x @ x.T @ G / (1 - h))),
    "leave one out": case(
        Eq(beta_hat - inverse(X.T @ X - x @ x.T) @ (X.T @ y - x * entry(y, i)), G @ x * entry(e, i) / (1 - h))
    ),
    "new units": case(Eq(LeastSquares(X @ matrix("A", p, p)).fitted, fitted)),
    "leverages": case(Eq(total(h), p)),
    "leverage": case(h <= 1),
    "rows": case(Eq(total(x @ x.T), X.T @ X)),
    "residuals": case(Eq(Cov(entry(e, i), entry(e, j)), sigma**2 * (Delta(i, j) - leverage(i, j)))),
    "Cauchy-Schwarz": case((a.T @ d) ** 2 <= (a.T @ a) * (d.T @ d)),
}

FALSE = {
    "X is not square": case(Eq(H, I)),
    "the size of a trace": case(Eq(trace(H), n)),
    "two identities": case(Eq(trace(X @ G @ X.T), trace(identity(n)))),
    "one degree of freedom": case(Eq(E(RSS), (n - p - 1) * sigma**2)),
    "p for q": case(Eq(trace(inverse(R @ G @ R.T) @ R @ G @ R.T), p)),
    "matrices commute": case(Eq(A @ A.T, A.T @ A)),
    "a transpose": case(Eq(a.T @ A @ d, d.T @ A @ a)),
    "a trace is only cyclic": case(Eq(trace(A @ omega @ H), trace(omega @ A @ H))),
    "an outer product is no number": case(Eq(a @ a.T @ A, A @ a @ a.T)),
    "a right inverse": case(Eq(X @ C, I), given=unbiased),
    "no intercept": case(Eq(TSS, ESS + RSS)),
    "ridge is biased": case(Eq(E(K @ X.T @ y), beta)),
    "residuals are correlated": case(Eq(Var(e), sigma**2 * I)),
    "a stated variance replaces the model's": case(
        Eq(Var(beta_hat), sigma**2 * G), given=[Eq(Var(epsilon), sigma**2 * omega)]
    ),
    "a stated mean replaces the model's": case(Eq(E(beta_hat), beta), given=[Eq(E(epsilon), a)]),
    "the order reversed": case(Var(C @ y) <= Var(beta_hat), given=unbiased),
    "biased estimators can be better": case(Var(C @ y) >= Var(beta_hat)),
    "semi-definite is not definite": case(H > 0),
    "a sandwich needs its filling's sign": case(X.T @ (A + A.T) @ X >= 0),
    "a square of a matrix": case(trace(A @ A) >= 0),
    "two rows may be one": case(Eq(entry(identity(n), i, j), 0)),
    "one row is not every row": case(Eq(total(entry(a, i)), 0), given=[Eq(entry(a, i), 0)]),
    "a gradient off its constraint": case(Eq(gradient(f.T @ b, b), 0), given=[Eq(f.T @ b, 0)]),
    "a gradient of an asymmetric form": case(Eq(gradient(a.T @ A @ a, a), 2 * A @ a)),
    "a fourth moment": case(Eq(Var(RSS), 2 * n * sigma**4), normal),
}

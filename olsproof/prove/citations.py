"""The rules that a proof can use, and the theorems that it takes on trust."""

from enum import Enum


class Citation(Enum):
    def __init__(self, title: str, statement: str) -> None:
        self.title = title
        self.statement = statement


class Rule(Citation):
    ALGEBRA = "algebra", "Expand products, cancel, and collect terms."
    ASSUMED = "assumed equations", "Replace one side of an assumed equation by the other."
    COMPLETION = "combined equations", "Multiply known equations by matrices, and subtract them."
    CASES = "cases", "Two indices are either equal or not."
    INVERSE = "inverses", "A matrix times its inverse is the identity."
    BLOCKS = "blocks", "Multiply block by block, or entry by entry at a literal size."
    SUMS = "sums", "A sum over an index is an inner product, a matrix product or a trace."
    TRACE = "traces", "A trace is linear, and unchanged by rotating or transposing a product."
    FUNCTIONS = "roots and logarithms", "Split them over factors whose signs are known."
    LINEARITY = "linearity of expectation", "Sums and fixed factors leave an expectation."
    DIFFERENTIAL = "differentiation", "The sum, product and chain rules."
    SIGNS = "signs", "Sums and products of terms whose signs are known."
    SQUARES = "completing the square", "A sum of squares with non-negative weights is not negative."


class Theorem(Citation):
    POWER_SUMS = "Faulhaber's formula", "The sum of $i^k$ up to $n$ is a Bernoulli polynomial."
    WOODBURY = (
        "Woodbury's identity",
        r"If $A$ and $A + U V^\top$ are invertible, so is $C = I + V^\top A^{-1} U$, and "
        r"$(A + U V^\top)^{-1} = A^{-1} - A^{-1} U C^{-1} V^\top A^{-1}$.",
    )
    SCHUR = (
        "Schur complements",
        "Eliminating an invertible diagonal block keeps invertibility and definiteness, and "
        "factors the determinant.",
    )
    DETERMINANTS = (
        "products of determinants",
        r"$\det(AB) = \det(A) \det(B)$ for square matrices, and $\det(I + AB) = \det(I + BA)$.",
    )
    SQUARE_FACTORS = "square factors", "Square factors of an invertible matrix are invertible."
    FULL_RANK = (
        "full column rank",
        r"If $X$ has full column rank, $X^\top X$ is positive definite, and $XA$ has the rank of "
        r"$A$. Always, $A^\top A$ has the rank of $A$.",
    )
    IDEMPOTENT_RANK = "rank of an idempotent", "If $P^2 = P$, the rank of $P$ is its trace."
    MATRIX_ROOT = (
        "matrix roots",
        "A positive semidefinite matrix has exactly one positive semidefinite square root.",
    )
    NULL_NORM = "zero norm", r"If $\operatorname{tr}(A^\top A) = 0$, then $A = 0$."
    GRAM = (
        "Gram-Schmidt",
        r"A matrix of inner products or covariances is $L D L^\top$, with $L$ unit triangular and "
        "$D$ diagonal and non-negative. Cauchy-Schwarz is the case of two vectors.",
    )
    LOG_TANGENT = "tangent of the logarithm", r"$\log t \leq t - 1$, and $e^t \geq 1 + t$."
    CONVEXITY = (
        "convexity",
        "On a convex set where the Hessian is positive semidefinite, a stationary point is a "
        "minimiser; where it is positive definite, there is at most one.",
    )
    FIRST_DERIVATIVE = (
        "first derivative test",
        "A function on an interval that falls before a point and rises after it has its only "
        "minimum there.",
    )
    TOWER = "tower rule", r"$E[E[U \mid X]] = E[U]$, and functions of $X$ leave $E[U \mid X]$."
    INDEPENDENCE = (
        "independence",
        "Functions of independent quantities are independent, and their moments factor.",
    )
    CUMULANTS = (
        "moments from cumulants",
        "A moment is the sum, over partitions of its factors, of products of cumulants. Those "
        "that mix independent quantities are 0.",
    )
    ISSERLIS = "Isserlis' theorem", "Jointly normal quantities have no cumulants past the second."
    AFFINE_NORMAL = (
        "affine maps of normals",
        "Independent normal vectors are jointly normal, and affine maps of them are normal.",
    )
    NORMAL_INDEPENDENCE = (
        "uncorrelated normals",
        "Functions of jointly normal quantities are independent if they depend on uncorrelated "
        "linear forms. For quadratic forms this is Craig's theorem.",
    )
    NORMAL_REGRESSION = (
        "conditional normals",
        r"If $u$ and $v$ are jointly normal and $K = Cov(u, v) Var(v)^{-1}$, then given $v$, "
        r"$u$ is normal with mean $E[u] + K (v - E[v])$ and variance $Var(u) - K Cov(v, u)$.",
    )
    COCHRAN = (
        "Cochran's theorem",
        r"If $z$ is standard normal and $P$ a projection of rank $k$, $z^\top P z \sim \chi^2_k$.",
    )
    STUDENT = (
        "definition of t",
        r"If $z \sim N(0, 1)$ and $w \sim \chi^2_k$ are independent, $z / \sqrt{w / k} \sim t_k$.",
    )
    FISHER = (
        "definition of F",
        r"If $v \sim \chi^2_m$ and $w \sim \chi^2_k$ are independent, "
        r"$(v / m) / (w / k) \sim F_{m, k}$.",
    )

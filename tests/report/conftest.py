import pytest

import olsproof

AWKWARD = r"""# Costs & 100% of #1_a <script>document.title = 1</script>

Prose with 5% & #2, a_b, ~, ^, {braces}, \input{secret}, José, 日本語 and *stress*.
<script>document.title = 2</script> <img src="picture.png"> [link](javascript:void(0))
Inline $\input{secret}$, $\write16{WRITTEN}$ and $x^^5cinput$.

<!-- olsproof: let A, B \in \mathbb{R}^{n \times n} -->

## True

$$
\begin{aligned}
(A + B)^\top &= A^\top + B^\top && \text{<script>document.title = 3</script>} \\
&= B^\top + A^\top && \text{50\% \input{secret}}
\end{aligned}
$$

## False

$$(AB)^\top = A^\top B^\top$$

## Unread

$$A = \input{secret} + \text{</math><script>document.title = 4</script>}$$

<!-- olsproof: skip -->
$$\immediate\write16{WRITTEN} \end{align*}$$
"""


@pytest.fixture(scope="session")
def awkward():
    return olsproof.check(olsproof.load("awkward.md", text=AWKWARD))


@pytest.fixture(scope="session")
def library():
    return olsproof.check(advise=False)

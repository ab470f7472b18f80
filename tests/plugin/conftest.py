import pytest

NOTES = r"""# Notes

<!-- olsproof:
let a, b \in \mathbb{R}
-->

## Squares

$$
\begin{aligned}
(a + b)^2 &= (a + b)(a + b) \\
&= a^2 + 2ab + b^2
\end{aligned}
$$

## Differences

$$ (a - b)^2 = a^2 + 2ab + b^2 $$
"""


@pytest.fixture
def notes(pytester):
    path = pytester.mkdir("notes") / "algebra.md"
    path.write_text(NOTES, encoding="utf-8")
    return path

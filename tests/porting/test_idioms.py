"""What the Python looks like. That it prints what R prints is tested on the recorded cases."""

import pandas as pd
import pytest

from rformula import port

FRAME = pd.DataFrame({"g": ["a", "b", "a"], "n": [1, 2, 3], "y": [0.5, 2.0, 4.0]})


@pytest.mark.parametrize(
    ("code", "python"),
    [
        ("s <- 0; for (i in 1:3) s <- s + i", "for i in range(1, 4):\n    s += i"),
        ("x <- numeric(3); for (i in 1:3) x[i] <- 2", "for i in range(3):\n    x[i] = 2"),
        ("x <- c(1.5, 2, 3); x[-1]", "rprint(x[1:])"),
        ("x <- c(1.5, 2); y <- x; y[1] <- 0", "y = x.copy()\ny[0] = 0"),
        ("x <- c(1.5, 2); y <- x", "y = x"),
        ("cars[cars$speed > 24, ]", 'rprint(cars[cars["speed"] > 24])'),
        ("d[d$y > 1, ]", 'rprint(R.index(d, nullable(d["y"]) > 1, ...))'),
        ("d[which(d$y > 1), c('g', 'n')]", 'rprint(d.loc[d["y"] > 1, ["g", "n"]])'),
        ("mean(cars$speed)", 'rprint(cars["speed"].mean())'),
        ("sum(d$y)", 'rprint(R.sum(d["y"].values))'),
        ("log(cars$dist) / cars$speed", 'rprint((np.log(cars["dist"]) / cars["speed"]).values)'),
        ("sd(d$y) / sqrt(nrow(d))", 'rprint(R.sd(d["y"].values) / np.sqrt(len(d)))'),
        ("z <- d$y / d$n", 'z = R.divide(d["y"].values, d["n"].values)'),
        ("s <- 0; for (v in d$y) s <- s + v", 's = 0.0\nfor v in R.each(d["y"].values):\n    s += v'),
        ("d$z <- abs(d$y) + d$n", 'd = d.copy()\n\nd["z"] = abs(d["y"]) + d["n"]'),
        ("e <- transform(d, z = y / 2)", 'e = d.assign(z=d["y"] / 2)'),
        ("summary(fit <- lm(y ~ n, d))", 'fit = lm("y ~ n", d)\nprint(summary(fit))'),
        ("t.test(d$y, conf = 0.9)", 'print(t_test(d["y"].values, conf_level=0.9))'),
        ("f <- function(x, by.two = TRUE) x * 2; y <- f(1, by = FALSE)", "y = f(1, by_two=False)"),
        ("y <- sapply(d$n, function(k) k + 1)", 'y = R.sapply(d["n"].values, lambda k: k + 1.0)'),
        ("cat('done\\n')", 'print("done")'),
        ("r <- 0.5", "r = 0.5"),
        ("r <- 0.5; local(r)", 'r_ = 0.5\nrprint(r("local(r)"))'),
    ],
)
def test_ends_with(code, python):
    assert port(code, d=FRAME).endswith(python + "\n")


def test_the_callers_variables_are_left_alone():
    frame = FRAME.copy()
    port("d$y <- 0; d$n[1] <- 5", d=frame)
    assert frame.equals(FRAME)


def test_a_long_line_is_broken():
    python = port(f"x <- data.frame(a = c({', '.join(['1.5'] * 60)}), b = 'text')")
    assert max(map(len, python.splitlines())) <= 88
    assert len(python.splitlines()) < 20

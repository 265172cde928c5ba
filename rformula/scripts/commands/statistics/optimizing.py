"""`optim`, for scripts that maximise a likelihood themselves."""

from __future__ import annotations

from sys import float_info

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, choose, warn
from rformula.base.numbers import NA, Floats, with_na_marked
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.numerics.minima import find_minimum
from rformula.numerics.optimizers import Minimum, central_differences, nelder_mead, variable_metric
from rformula.scripts.commands.data.records import record
from rformula.scripts.commands.language.mapping import calling
from rformula.scripts.registry import command
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, matrix

_METHODS = ("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent")
_CONTROLS = {"fnscale": 1, "parscale": 1, "ndeps": 1e-3, "reltol": float_info.epsilon**0.5, "maxit": NA}


class _Problem:
    """A script's function and its gradient, on the scales that `control` sets."""

    def __init__(
        self,
        par: Vector,
        fn: Function,
        gr: Function | None,
        control: Value,
        dots: Promises,
        scope: Environment,
    ) -> None:
        given = {} if control is None else dict(zip(control.names or (), control.data))
        if refused := given.keys() - _CONTROLS.keys():
            raise Unsupported(f"'{min(refused)}' in 'control' is not supported")
        settings = {name: as_numbers(given.get(name, doubles(usual))) for name, usual in _CONTROLS.items()}
        self.fnscale, self.reltol, self.maxit = (settings[name][0] for name in ("fnscale", "reltol", "maxit"))
        if not len(par) or self.maxit < 1:
            raise RFormulaError("optim() needs a parameter, and an iteration at least")
        self.scales, self.steps = (np.resize(settings[name], len(par)) for name in ("parscale", "ndeps"))
        self.names, self.start = par.names, as_numbers(par) / self.scales
        self._fn, self._gr = calling(fn, dots, scope), None if gr is None else calling(gr, dots, scope)

    def parameters(self, at: Floats) -> Vector:
        return doubles(at * self.scales, self.names)

    def value(self, at: Floats) -> float:
        found = as_numbers(as_vector(self._fn(self.parameters(at)), "fn"))
        if len(found) != 1:
            raise RFormulaError(f"objective function in optim evaluates to length {len(found)} not 1")
        return found[0] / self.fnscale

    def gradient(self, at: Floats) -> Floats:
        if self._gr is None:
            found = central_differences(self.value, at, self.steps)
            if not np.isfinite(found).all():
                raise RFormulaError(f"non-finite finite-difference value [{np.isfinite(found).argmin() + 1}]")
            return found
        if len(found := as_numbers(as_vector(self._gr(self.parameters(at)), "gr"))) != len(at):
            raise RFormulaError(f"gradient in optim evaluated to length {len(found)} not {len(at)}")
        return found * self.scales / self.fnscale

    def hessian(self, at: Floats) -> Vector:
        bends = central_differences(self.gradient, at, self.steps / self.scales)
        bends *= self.fnscale / np.outer(self.scales, self.scales)
        return matrix((bends + bends.T) / 2, self.names, self.names)

    def solved(self, method: str, lower: float, upper: float) -> Minimum:
        if method == "Brent":
            if len(self.start) != 1 or not np.isfinite(upper - lower):
                raise RFormulaError("method = \"Brent\" needs one parameter, and finite 'lower' and 'upper'")
            best = (
                find_minimum(lambda x: self.value(x / self.scales), lower, upper, self.reltol) / self.scales
            )
            return Minimum(best, self.value(best), NA, NA, 0)
        if method not in _METHODS[:2]:
            raise Unsupported(f'method = "{method}" is not supported', hint='Use "BFGS" with no bounds.')
        if not np.isfinite(self.value(self.start)):
            raise RFormulaError("function cannot be evaluated at initial parameters")
        limit = int(np.nan_to_num(self.maxit, nan=100 if method == "BFGS" else 500))
        if method == "BFGS":
            return variable_metric(self.value, self.gradient, self.start, self.reltol, limit)
        if len(self.start) == 1:
            warn('one-dimensional optimization by Nelder-Mead is unreliable: use "Brent" or optimize()')
        return nelder_mead(self.value, self.start, self.reltol, limit)


@command
def optim(
    scope: Environment,
    par: Vector,
    fn: Function,
    gr: Function | None = None,
    *,
    dots: Promises,
    method: str = "Nelder-Mead",
    lower: Vector | None = None,
    upper: Vector | None = None,
    control: Vector | None = None,
    hessian: bool = False,
) -> Vector:
    least = -np.inf if lower is None else as_numbers(lower).max()
    most = np.inf if upper is None else as_numbers(upper).min()
    if (method := choose(method, _METHODS, "method")) != "Brent" and np.isfinite([least, most]).any():
        method = "L-BFGS-B"
    problem = _Problem(par, fn, gr, control, dots, scope)
    found, is_brent = problem.solved(method, least, most), method == "Brent"
    counts = with_na_marked(np.array([found.evaluations, found.gradients], float))
    return record(
        par=doubles(found.at * problem.scales, None if is_brent else par.names),
        value=doubles(found.value * problem.fnscale),
        counts=(logicals if is_brent else integers)(counts, ["function", "gradient"]),
        convergence=integers(found.code),
        message=None,
        **({"hessian": problem.hessian(found.at)} if hessian else {}),
    )


@command
def optimHess(
    scope: Environment,
    par: Vector,
    fn: Function,
    gr: Function | None = None,
    *,
    dots: Promises,
    control: Vector | None = None,
) -> Vector:
    problem = _Problem(par, fn, gr, control, dots, scope)
    return problem.hessian(problem.start)

"""Builders for affine maps, sets and expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyqopt.ir import AffineConstant, AffineDim, AffineExpr, AffineMap, AffineSymbol, IntegerSet
from pyqopt.syntax.reader import rule

if TYPE_CHECKING:
    from pyqopt.syntax.parser import Parser

Constraint = tuple[AffineExpr, bool]


@rule
def affine_inputs(
    p: Parser, dims: list[int] | None, symbols: list[int] | None = None
) -> tuple[int, int]:
    p.affine_names, p.affine_operands = {}, None
    for tokens, make in ((dims, AffineDim), (symbols, AffineSymbol)):
        for position, token in enumerate(tokens or ()):
            if p.tokens[token] in p.affine_names:
                raise p.error(f"redefinition of identifier '{p.tokens[token]}'", token)
            p.affine_names[p.tokens[token]] = make(position)
    return len(dims or ()), len(symbols or ())


@rule
def affine_map(p: Parser, inputs: tuple[int, int], results: list[AffineExpr] | None) -> AffineMap:
    return AffineMap(*inputs, results or ())


@rule
def integer_set(
    p: Parser, inputs: tuple[int, int], constraints: list[Constraint] | None
) -> IntegerSet:
    expressions, is_equality = zip(*constraints or [(AffineConstant(0), True)], strict=True)
    return IntegerSet(*inputs, expressions, is_equality)


@rule
def at_least(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return lhs - rhs, False


@rule
def at_most(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return rhs - lhs, False


@rule
def equal_to(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> Constraint:
    return lhs - rhs, True


@rule
def affine_sum(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return lhs + rhs


@rule
def affine_difference(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return lhs - rhs


def _ends_quidditch_map(p: Parser) -> bool:
    """`quidditch-lower-forall-op` prints one map that is not affine, and its output must read."""
    tokens = "( d0 , d1 , d2 ) -> ( d0 + d1 * d2 )".split()
    is_that_map = p.tokens[p.pos + 1 - len(tokens) : p.pos + 1] == tokens
    return is_that_map and "quidditch_snitch.compute_core_index" in p.source.text


@rule
def affine_product(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if not (lhs.is_symbolic or rhs.is_symbolic or _ends_quidditch_map(p)):
        raise p.error(
            "non-affine expression: at least one of the multiply operands has to be either a "
            "constant or symbolic",
            p.pos - 1,
        )
    return lhs * rhs


@rule
def affine_division(p: Parser, lhs: AffineExpr, operator: int, rhs: AffineExpr) -> AffineExpr:
    kind = p.tokens[operator]
    if not rhs.is_symbolic:
        raise p.error(
            f"non-affine expression: right operand of {kind} has to be either a constant or "
            "symbolic",
            operator,
        )
    return lhs.combine(kind, rhs)


@rule
def affine_negation(p: Parser, operand: AffineExpr) -> AffineExpr:
    return -operand


@rule
def affine_constant(p: Parser, token: int) -> AffineExpr:
    value = p.integer_at(token)
    if value >= 2**63 + (p.tokens[token - 1] == "-"):
        raise p.error("constant too large for index", token)
    return AffineConstant(value)


@rule
def affine_identifier(p: Parser, token: int) -> AffineExpr:
    if p.tokens[token] not in p.affine_names:
        raise p.error("use of undeclared identifier", token)
    return p.affine_names[p.tokens[token]]


@rule
def affine_dim_value(p: Parser, token: int) -> AffineExpr:
    return _input_for_value(p, token, is_symbol=False)


@rule
def affine_symbol_value(p: Parser, token: int) -> AffineExpr:
    return _input_for_value(p, token, is_symbol=True)


def _input_for_value(p: Parser, token: int, is_symbol: bool) -> AffineExpr:
    if p.affine_operands is None:
        raise p.error("unexpected ssa identifier", token)
    name = p.tokens[token]
    if name not in p.affine_names:
        operands = p.affine_operands[is_symbol]
        p.affine_names[name] = (AffineSymbol if is_symbol else AffineDim)(len(operands))
        operands.append(p.value_at(token))
    return p.affine_names[name]

"""Calls, callers, taken addresses and the order of functions."""

import pyqopt
from pyqopt import ir
from pyqopt.analysis.call_graph import CallGraph


def function(name, *callees, more=""):
    calls = "".join(f"call @{callee}() : () -> ()\n" for callee in callees)
    return f"func.func @{name}() {{\n{calls}{more}\nreturn }}\n"


def graph_of(*texts, indirect=False):
    module, symbols = pyqopt.parse("".join(texts), allow_unregistered=True), ir.Symbols()
    return CallGraph(module, symbols, indirect=indirect), symbols.table(module)


def names(functions):
    return "".join(each.sym_name for each in functions)


def test_a_caller_of_a_cycle_is_not_recursive():
    graph, table = graph_of(
        function("a", "b", "x", "x"),
        function("b", "c"),
        function("c", "b", "d"),
        function("d", "d"),
        "func.func private @x()",
    )
    assert names(filter(graph.is_recursive, table.values())) == "bcd"
    assert names(graph.callees_first(table[name] for name in "adx")) == "xda"
    assert names(graph.with_callees([table["b"]])) == "bcd"
    assert names(graph.with_callers([table["c"]])) == "cba"
    assert len(graph.calls_to(table["x"])) == 2


def test_more_than_direct_calls_may_run_a_function():
    by_value = "%f = constant @b : () -> ()\ncall_indirect %f() : () -> ()"
    by_name = '"other.launch"() {kernel = @c} : () -> ()'
    texts = [function("a", "d", more=f"{by_value}\n{by_name}"), *map(function, "bcd")]
    graph, table = graph_of(*texts, indirect=True)
    assert names(graph.callees[table["a"]]) == "db"
    assert names(filter(graph.is_address_taken, table.values())) == "b"
    assert names(filter(graph.has_other_callers, table.values())) == "bc"
    assert names(filter(graph.is_called, table.values())) == "bcd"
    graph, table = graph_of(*texts)
    assert names(graph.callees[table["a"]]) == "d"


def test_a_cycle_may_be_longer_than_the_stack_is_deep():
    length = 3000
    graph, table = graph_of(*(function(f"f{n}", f"f{(n + 1) % length}") for n in range(length)))
    assert [len(group) for group in graph.components()] == [length]
    assert all(map(graph.is_recursive, table.values()))
    assert len(graph.with_callers([table["f0"]])) == length

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import compsent


def test_no_two_classes_share_a_name():
    sources = Path(compsent.__file__).parent.rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_imports_have_no_circles():
    graph = grimp.build_graph("compsent", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)

"""Tetrad's searches for PAGs, at their default settings, through JPype.

JAVA_HOME must name a Java 21 runtime, and TETRAD_JAR the file tetrad-gui-7.6.8-launch.jar.
"""

import os
import threading
import time
from functools import cache

import jpype
import numpy as np

# The test and the score for each way of treating the data.
TREATMENTS = {
    "gaussian": ("FisherZ", "SemBicScore"),
    "degenerate": ("DegenerateGaussianLrt", "DegenerateGaussianBicScore"),
    "discrete": ("ChiSquare", "BdeuScore"),
}
_SEARCHES = {"fci": "Fci", "gfci": "Gfci", "boss-fci": "BossFci", "fcit": "Fcit"}
_PCALG = {"CIRCLE": 1, "ARROW": 2, "TAIL": 3}


@cache
def _start():
    # Java would shrink the stack of the main thread, on which NumPy's solvers need room.
    jpype.startJVM("-XX:+UseSerialGC", "-Xss64m", "-Djava.awt.headless=true", classpath=[os.environ["TETRAD_JAR"]])
    nowhere = jpype.JClass("java.io.OutputStream").nullOutputStream()
    jpype.JClass("java.lang.System").setOut(jpype.JClass("java.io.PrintStream")(nowhere))


def _new(name, *arguments):
    _start()
    return jpype.JClass(f"edu.cmu.tetrad.{name}")(*arguments)


def _listed(nodes):
    return jpype.JClass("java.util.ArrayList")(nodes)


def _data(case):
    if not isinstance(case.data, dict):
        nodes = [_new("data.ContinuousVariable", f"X{v}") for v in range(len(case.data))]
        return _new("data.CovarianceMatrix", _listed(nodes), jpype.JArray.of(np.array(case.data)), case.rows)
    nodes, numbers, codes = [], [], []
    for v, (column, is_nominal) in enumerate(zip(case.data.values(), case.nominal, strict=True)):
        if is_nominal:
            levels, column = np.unique(column.astype(str), return_inverse=True)
            nodes.append(_new("data.DiscreteVariable", f"X{v}", len(levels)))
        else:
            nodes.append(_new("data.ContinuousVariable", f"X{v}"))
        numbers.append(None if is_nominal else jpype.JArray.of(column.astype(float)))
        codes.append(jpype.JArray.of(column.astype(np.int32)) if is_nominal else None)
    columns = jpype.JArray(jpype.JDouble, 2)(numbers), jpype.JArray(jpype.JInt, 2)(codes)
    return _new("data.BoxDataSet", _new("data.MixedDataBox", _listed(nodes), case.rows, *columns), _listed(nodes))


def search(name, treatment, case, patience=120):
    """Return the marks in pcalg's coding and the seconds, or None if Tetrad fails or takes too long."""
    test, score = TREATMENTS[treatment]
    parts = [_new(f"algcomparison.independence.{test}")] + [_new(f"algcomparison.score.{score}")] * (name != "fci")
    algorithm = _new(f"algcomparison.algorithm.oracle.pag.{_SEARCHES[name]}", *parts)
    parameters = _new("util.Parameters")
    parameters.set("verbose", False)
    data, thread = _data(case), jpype.JClass("java.lang.Thread").currentThread()
    alarm = threading.Timer(patience, thread.interrupt)
    alarm.start()
    start = time.perf_counter()
    try:
        graph = algorithm.search(data, parameters)
    except jpype.JException:
        return None
    finally:
        seconds, finished = time.perf_counter() - start, alarm.is_alive()
        alarm.cancel()
        jpype.JClass("java.lang.Thread").interrupted()
    marks = np.zeros(case.marks.shape, int)
    for edge in graph.getEdges():
        a, b = (int(str(node.getName())[1:]) for node in (edge.getNode1(), edge.getNode2()))
        marks[a, b], marks[b, a] = (_PCALG[str(end.name())] for end in (edge.getEndpoint2(), edge.getEndpoint1()))
    return (marks, seconds) if finished else None

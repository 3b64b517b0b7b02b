"""Tetrad's knowledge files."""

import pytest

from imsets import InputError
from imsets.learning import Knowledge, learn
from tests.learning.tables.saving import COLUMNS

TIERS = Knowledge([{"a", "b"}, {"c"}])
FILES = {
    "/knowledge\naddtemporal\n\n1 a b\n2 c\n\nforbiddirect\n\nrequiredirect": TIERS,
    "addtemporal\n0 a\n7 c\n0 b": TIERS,
    "\ufeff/Knowledge\r\n// a note\r\nAddTemporal \r\n2\tc\r\n# ours\r\n1  a, b // early\r\n": TIERS,
    "/knowledge": Knowledge(),
    'addtemporal\n1* a "b 2"\n2 c': Knowledge([{"a", "b 2"}, {"c"}], starred=[0]),
    "addtemporal\n1 age #kids sex # a note\n2 pay": Knowledge([{"age", "#kids", "sex"}, {"pay"}]),
    "forbiddirect\n#kids a": Knowledge(forbidden=[("#kids", "a")]),
    "addtemporal\n1- a\n2 b\n3 c": Knowledge([{"a"}, {"b"}, {"c"}], forbidden=[("a", "c")]),
    "addtemporal\n1- a\n3 b\n4 c": Knowledge([{"a"}, {"b"}, {"c"}], forbidden=[("a", "b"), ("a", "c")]),
    "forbiddengroup\na\nb c\nrequiredgroup\nb c\nd": Knowledge(
        forbidden=[("a", "b"), ("a", "c")], required=[("b", "d"), ("c", "d")]
    ),
    '/knowledge comma\naddtemporal\n1 my age, "a,b"\n2 c\nrequiredirect\nmy age , c': Knowledge(
        [{"my age", "a,b"}, {"c"}], required=[("my age", "c")]
    ),
    "tierstructure Other\n1* a b\n2 c": Knowledge(forbidden=[("a", "b"), ("b", "a"), ("c", "a"), ("c", "b")]),
    "forbiddirect\nx* x*\nnoedge\nb a": Knowledge(forbidden=[("x*", "x*")], apart=[("a", "b")]),
}


@pytest.mark.parametrize("text", FILES)
def test_files(text):
    assert Knowledge.parse(text) == FILES[text]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("addtemporal\n1 a\n2 a", "a in two tiers"),
        ("addtemporal\n1 a\n2 *", "a in two tiers"),
        ("forbiddirect\na b\nrequiredirect\na b", "a -> b is both required and forbidden"),
        ("addtemporal\n1* a b\nrequiredirect\na b", "a -> b is both required and forbidden"),
        ("addtemporal\n1 a\n2 c\nrequiredirect\nc b\nb a", "c -> b -> a is required, but c is in a later tier"),
        ("requiredirect\na b\nb a", "cycle"),
        ("requiredirect\na z", "names z"),
        ("requiredirect\na b c", "line 3, column 1: expected two different names"),
        ("addtemporal\na b", "line 3, column 1: expected a tier"),
        ("1 a b", "line 2, column 1: expected a section"),
        ('addtemporal\n1 "a b', "line 3, column 3: a quote must be closed"),
        ("forbiddengroup\na b\nrequiredirect", "line 3, column 1: a group needs a line of effects"),
        ("tierstructure\n1- a\n2 b", "line 3, column 1: only addtemporal has tiers with a -"),
    ],
)
def test_bad_knowledge(text, message):
    with pytest.raises(InputError, match=message):
        learn(COLUMNS, knowledge=Knowledge.parse("/knowledge\n" + text), method="greedy")


def test_an_empty_file_is_refused():
    with pytest.raises(InputError, match="empty"):
        Knowledge.parse("\n")

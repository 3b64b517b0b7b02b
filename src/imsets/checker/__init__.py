"""Decide whether a certificate proves its claim, from the definitions.

This folder uses the standard library and nothing else, so a copy of it runs as `python -S -m checker FILE`. It had no
part in finding any answer. It computes with sets and with exact integers. Read it in this order:

    basics        sets, and the ways in which a check can end
    algebra       imsets, statements, and supermodular functions
    graphs        heads and tails, the standard imset, m-separation, and the refined Markov property
    claims        the certificates about an imset
    verdicts      the certificates about a graph, and the theorems on which they rest
    derivations   proofs by the semi-graphoid rules
    distributions tables and linear codes, with conditional independence and entropy
    entailments   what follows in every discrete distribution, and Studený's rules
    inequalities  linear inequalities between entropies
    obstructions  a distribution on which a standard imset fails
    reading       from JSON to those types

A new kind of certificate is a new subclass of `Claim`. Its fields are its JSON, and its `check` is its proof.
"""

from . import derivations, entailments, inequalities, obstructions, verdicts  # each defines kinds of claim
from .basics import Claim, Malformed, Rejected, TooLarge, time_limit
from .reading import FORMAT, VERSION, certificate_in, check, check_report, parse, read

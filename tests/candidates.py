"""What a strategy is given, built from a few words."""

from dataclasses import replace

import numpy as np
from helpers import source

from campaign.core.judge import Judgments
from campaign.core.matches import Matches
from campaign.core.runs import RunSet
from campaign.formats.runs import RunRules, parse_run
from campaign.pooling.candidates import Candidates
from campaign.pooling.depth import depth_pool


def candidates_of(*texts, seed=0):
    runs = [parse_run(source(text), RunRules()).run for text in texts]
    pairs = depth_pool(RunSet(runs[0].topics, (), tuple(runs)), range(len(runs)), 99).pairs
    found = Candidates.of(pairs, runs, [Matches.of(run, pairs) for run in runs], 99)
    return replace(found, seed=(seed,), budgeted=True)


def labelled(pairs, grade):
    nothing = np.zeros(len(pairs), int)
    return Judgments(np.array(pairs), nothing, np.array(grade, int), nothing * 1.0, nothing > 0)

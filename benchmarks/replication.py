"""200 splits and 200 shuffles of a real matrix of 22,283 probes, beside limma's tests of the same.

No peer checks lists this way, so limma does only the first step: it fits no prior and makes no list.
"""

import subprocess
from collections import deque

from benchmarks.inputs import Row, best
from benchmarks.real_matrices import compared, load, uploaded
from shrinkdash.analysis import analyse
from shrinkdash.common.threads import use_one_blas_thread
from shrinkdash.replication.own_samples import ROUNDS, check_own_samples

GROUPS, TIMED_ROUNDS = ("mTCC", "sTCC-CIS"), 10

LIMMA = f"""
data(bladderdata, package = "bladderbatch")
outcome <- Biobase::pData(bladderEset)$outcome
x <- Biobase::exprs(bladderEset)[, outcome %in% c{GROUPS}]
case <- outcome[outcome %in% c{GROUPS}] == "{GROUPS[0]}"
test <- function(x, case) limma::eBayes(limma::lmFit(x, cbind(1, case)))
invisible(test(x, case))
cat(system.time(for (round in 1:{TIMED_ROUNDS}) {{
  half <- order(case, runif(length(case)))[c(TRUE, FALSE)]
  test(x[, half], case[half]); test(x[, -half], case[-half]); test(x, sample(case))
}})[["elapsed"]])
"""


def measure() -> list[Row]:
    use_one_blas_thread()
    source = compared(uploaded("bladder"), *map(load("bladder").columns, GROUPS))
    analysis, contrast = analyse(source), source.contrast
    assert contrast is not None
    ours = best(lambda: deque(check_own_samples(analysis, contrast), maxlen=1), repeats=1)
    theirs = float(subprocess.run(["Rscript", "-e", LIMMA], capture_output=True, text=True, check=True).stdout)
    return [(f"{ROUNDS} splits and shuffles, against limma's tests alone", ours, theirs * ROUNDS / TIMED_ROUNDS)]

"""The share of a list that replicates, for lists of every length."""

from shrinkdash.analysis import Analysis
from shrinkdash.figures.chart import GREY, SLATE, Axis, Chart, Layer, Line
from shrinkdash.figures.comparison import length_axis, list_marks
from shrinkdash.replication.scoring import Score, compared_lists

_TICKS = [(share / 100, f"{share}%") for share in range(0, 101, 20)]


def replication_curve(analysis: Analysis, score: Score, name: str) -> Chart:
    known = score.curve[0] > 0
    retested, replicated, by_chance = score.curve[:, known]
    layers: list[Layer] = [
        Line(score.lengths[known], replicated / retested, SLATE, "Top of the ranking", width=1.5),
        Line(score.lengths[known], by_chance / retested, GREY, "Chance alone", "dash", 2.5),
    ]
    tallies = [(one, score.lists[one.key]) for one in compared_lists(analysis)]
    layers += list_marks(
        [(one, max(own.listed / score.rounds, 1), own.share(own.replicated)) for one, own in tallies if own.retested]
    )
    note = "A short list replicates better merely by being short. Every list is a place to stop on one ranking."
    if score.rounds > 1:
        note += " A dot is an average over splits whose lists differ in length, so it can lie off the line."
    y = Axis("Share that replicates", limits=(-0.02, 1.04), ticks=_TICKS)
    return Chart(name, "How much of a list replicates", length_axis(analysis.ranking), y, layers, note=note)

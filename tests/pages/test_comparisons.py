import io

import pandas as pd

from shrinkdash.inputs import Reading
from tests.joint.made_up import tables
from tests.pages.driving import download, go, labelled, upload, words, workspace


def opened(app, **frames):
    for name, frame in frames.items():
        upload(app, frame, f"{name}.csv")
    return go(app, "comparisons")


def test_opposite_signs_are_flipped_and_a_verdict_filters_the_table_and_its_download(app):
    first, second = tables(correlation=0.5)
    opened(app, cold=first, warm=second.assign(logFC=-second["logFC"])[:3900])
    assert "3,900 genes in both comparisons. Another 100" in words(app)
    assert "run opposite ways" in words(app)
    labelled(app.button, "Flip warm").click().run()
    assert "run opposite ways" not in words(app)
    assert "noise is 0.4" in words(app)
    assert workspace(app).comparisons[1].reading.flip

    app.button_group[0].set_value("SHARED").run()
    patterns, genes = (one.value for one in app.dataframe)
    assert set(genes["Verdict"]) == {"Shared"}
    assert patterns["Count"].sum() == len(genes) > 100
    assert pd.read_csv(io.BytesIO(download(app, "These")[1]))["id"].tolist() == genes["Gene"].tolist()

    labelled(app.checkbox, "These studies share no samples").check().run()
    assert "noise is 0.00" in words(app)


def test_every_view_draws_with_a_comparison_left_out(app):
    first, second, third = tables((0.2, 0.2, 0.3))
    opened(app, a=first, unsigned=second[["ID", "P.Value"]], b=second, c=third)
    assert "'unsigned' is left out" in words(app)
    for view, text in {
        "Heatmap": "The first 40",
        "One against another": "dashed",
        "For the statistician": "Simes",
    }.items():
        app.session_state["joint_view"] = view
        assert text in words(app.run())


def test_pure_noise_and_unmatched_genes_are_said_plainly(app):
    first, second = (one[600:] for one in tables(seed=2))
    assert "No gene changes or differs" in words(opened(app, a=first, b=second))
    assert "No gene of 'c'" in words(opened(app, c=first.assign(ID="x" + first["ID"])))


def test_studies_that_name_the_same_sides_are_said_to_disagree(app):
    first, second = tables(correlation=0.5)
    work = workspace(opened(app, cold=first, warm=second.assign(logFC=-second["logFC"])))
    assert "flip it" in words(app)
    for one in work.comparisons:
        work.switch_to(one.serial)
        work.revise(reading=Reading(sides=("KO", "WT")))
    assert "they really disagree" in words(app.run())

import numpy as np

from shrinkdash.inputs import Design
from tests.expression.made_up import logs, matrix_frame, sheet_frame
from tests.pages.driving import go, labelled, upload, words, workspace


def with_matrix(app, values, **annotations):
    upload(app, matrix_frame(values))
    upload(app, sheet_frame(values.shape[1], **annotations), "sheet.csv", key="samples")
    return labelled(app.selectbox, "Case").select("KO").run()


def view(app, name):
    app.session_state["sample_views"] = name
    return go(app, "samples")


def test_one_choice_gives_both_groups_and_removing_the_sheet_leaves_no_result(app):
    with_matrix(app, logs())
    assert workspace(app).current.source.study.sides == ("KO", "WT")
    labelled(app.button, "Remove the sheet").click().run()
    assert workspace(app).current.design == Design()
    assert "no results yet" in words(go(app, "compare"))


def test_an_unsure_scale_is_asked_for(app):
    with_matrix(app, logs() * np.log10(2))
    assert "Say what they are" in words(app)
    labelled(app.selectbox, "The values are").select("log10").run()
    assert workspace(app).current.refusal is None


def test_confounded_samples_are_shown_while_the_fit_waits_for_her_word(app):
    go(with_matrix(app, logs(), batch="11112222"), "samples")
    assert "cannot be told from the groups" in app.error[0].value
    assert app.get("plotly_chart")
    assert labelled(app.button, "See the results").disabled
    labelled(app.checkbox, "Go on all the same").check().run()
    assert not app.error
    assert "may come from it" in words(go(app, "compare"))


def test_every_change_is_a_field_of_the_design(app):
    values = logs(12)
    values[:100, 1:6] += 3  # s1 is no knockout
    go(with_matrix(app, values, batch="12" * 6, sex="mmff" * 3), "samples")
    labelled(app.button, "Move it").click().run()
    labelled(app.checkbox, "sex").check().run()
    labelled(app.checkbox, "batch").uncheck().run()
    labelled(app.button, "Swap the groups").click().run()
    labelled(view(app, "Who is in which group").text_input, "Name of the case").input("wild type").run()
    labelled(view(app, "Who is in which group").multiselect, "Leave out").select("s12").run()
    labelled(view(app, "Distributions").checkbox, "Quantile").check().run()
    changes = {"rename": ("WT=wild type",), "move": ("s1=WT",), "leave_out": ("s12",), "adjust": ("sex",)}
    assert workspace(app).current.design == Design(("WT", "KO"), "group", normalise=True, **changes)
    assert "wild type (6 samples) against KO (5 samples)" in words(app)
    assert view(app, "Heatmap").get("plotly_chart")


def test_a_change_that_would_leave_no_group_is_taken_back(app):
    view(with_matrix(app, logs(4)), "Who is in which group")
    labelled(app.multiselect, "Leave out").set_value(["s1", "s2"])
    view(app, "Who is in which group")
    assert workspace(app).current.design.leave_out == ()


def test_a_sheet_given_in_place_of_another_table_joins_its_matrix(app):
    upload(upload(app, matrix_frame(logs())), sheet_frame(8), "sheet.csv")
    labelled(app.selectbox, "Case").select("KO").run()
    assert [file.name for file in workspace(app).files] == ["mine.csv", "sheet.csv"]
    assert workspace(app).current.source.study.sides == ("KO", "WT")


def test_a_scale_that_was_judged_is_shown_and_can_be_changed(app):
    scale = labelled(with_matrix(app, logs()).selectbox, "The values are")
    assert scale.value == "log2"
    scale.select("ln").run()
    assert workspace(app).current.source.experiment.logged.scale == "ln"


def test_the_results_name_a_doubted_sample(app):
    values = logs(12)
    values[:100, 1:6] += 3  # s1 is no knockout
    assert "Sample s1 is labelled KO" in go(with_matrix(app, values), "compare").warning[0].value


def test_the_name_of_an_accepted_batch_stays_text(app):
    go(with_matrix(app, logs(), **{"batch ![](x)": "11112222"}), "samples")
    labelled(app.checkbox, "Go on all the same").check().run()
    assert go(app, "genes").info[0].value.startswith("batch ` ![](x) ` cannot be told")


def test_the_heatmap_says_which_genes_it_holds(app):
    workspace(with_matrix(app, logs())).revise(picks=(1, 2))
    for query, title in (("", "that you ticked"), ("g5, g6", "that you found"), ("none such", "that you ticked")):
        app.session_state["gene_views"], app.session_state["query"] = "Heatmap", query
        assert f"The genes {title}, in each sample" in words(go(app, "genes"))

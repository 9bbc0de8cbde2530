import numpy as np
import pytest
from scipy import stats

from shrinkdash.expression.covariates import read_covariate
from shrinkdash.refusal import Refusal
from tests.expression.made_up import logs, source

VALUES = logs()
PLAIN_Z = source(VALUES).study.z


def kept(opened):
    return [covariate.name for covariate in opened.experiment.adjustments.kept]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("individual", ["Patient", "patient_ID", "SubjectID", "individual", "Donor no.", "pair", "mouse #"]),
        ("individual", ["Pt_ID", "PID", "case id", "USUBJID", "matched set", "twin pair", "Factor Value[individual]"]),
        ("batch", ["Lot number", "scan day", "day of hybridisation", "run_day", "Hospital", "technician"]),
        ("category", ["pT", "case", "twin", "run order", "days", "kit", "pilot", "hospital stay", "dog breed"]),
        ("batch", ["Batch", "RNA extraction batch", "run_id", "Plate", "chip", "ScanDate", "hyb date", "study site"]),
        ("category", ["patient status", "tumour site", "date of birth", "ChIP antibody", "platelets", "day", "repair"]),
    ],
)
def test_a_name_says_whether_it_is_a_pair_or_a_batch(kind, names):
    assert {read_covariate(name, {"s": "x"}, ["s"]).kind for name in names} == {kind}


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["31", "45.5", "60", "31"], [31, 45.5, 60, 31]),
        (["1 year", "2,5 years", "7 years", ""], [1, 2.5, 7, np.nan]),
        (["1,047.5", "3.5", "８", "#VALUE!"], [1047.5, 3.5, 8, np.nan]),
        (["1", "2", "3", "1", "2", "3"], None),
        (["1", "2", "3", "1", "2", "4", "3"], None),
        (["20190304", "20190305", "20190401"], None),
        (["3 days", "2 weeks", "5 days"], None),
    ],
)
def test_measurements_are_numbers_and_codes_are_not(cells, numbers):
    values = {str(place): cell for place, cell in enumerate(cells) if cell}
    np.testing.assert_equal(read_covariate("x", values, list(map(str, range(len(cells))))).numbers, numbers)


@pytest.mark.parametrize(("name", "kind"), [("kidney_id", "category"), ("KidneyID", "category"), ("lipid", "number")])
def test_ids_are_no_measurements(name, kind):
    assert read_covariate(name, {"a": "101", "b": "105", "c": "130"}, "abc").kind == kind


def test_codes_with_a_gap_among_the_compared_samples_are_still_codes():
    assert read_covariate("x", dict(zip("abcdefgh", "11334422", strict=True)), "abcdef").kind == "category"


@pytest.mark.parametrize("word", ["-", "?", "none", "Unknown", "unpaired", "n.a.", "not available"])
def test_samples_of_no_known_individual_are_not_of_one_individual(word):
    worded, blank = (source(VALUES, {"patient": ["a", "b", cell, cell] * 2}) for cell in (word, ""))
    assert worded.experiment.adjustments.averaged_by is None
    np.testing.assert_array_equal(worded.study.z, blank.study.z)


def test_a_column_that_says_whether_samples_are_paired_names_no_pairs():
    np.testing.assert_allclose(source(VALUES, {"paired": ["yes", "yes", "yes", "no"] * 2}).study.z, PLAIN_Z)


@pytest.mark.parametrize("stamp", ["2008-03-0{}T10:1{}:33Z", "03/0{}/08 9:1{} AM"])
def test_arrays_scanned_on_one_day_are_one_batch(stamp):
    stamps = [stamp.format(day, minute) for minute, day in enumerate("11221122")]
    np.testing.assert_allclose(
        source(VALUES, {"ScanDate": stamps}).study.z, source(VALUES, {"run": "aabbaabb"}).study.z
    )


def test_pairs_are_allowed_for_unasked_and_none_undoes_it():
    paired = source(VALUES, {"Patient": "abcdabcd", "sex": "mfmffmfm"}, test="pooled")
    expected = stats.ttest_rel(VALUES[:, :4], VALUES[:, 4:], axis=1)
    np.testing.assert_allclose(paired.study.extra_columns["t"], expected.statistic)
    assert any("allows for 'Patient'" in remark for remark in paired.study.remarks)
    np.testing.assert_allclose(source(VALUES, {"Patient": "abcdabcd"}, adjust=("none",)).study.z, PLAIN_Z)


def test_what_repeats_another_or_differs_for_every_sample_is_left_out():
    opened = source(VALUES, {"batch": "11221122", "date": "aabbaabb", "chip": "abcdefgh", "site": "xxxxxxxx"})
    assert kept(opened) == ["batch"]
    np.testing.assert_allclose(opened.study.z, source(VALUES, {"batch": "11221122"}).study.z)
    assert sum("not in the model" in remark for remark in opened.study.remarks) == 2


@pytest.mark.parametrize("batches", ["11112222", "11223344"])
def test_a_batch_that_cannot_be_told_from_the_groups_stops_the_fit_until_she_says_so(batches):
    stopped = source(VALUES, {"batch": batches})
    with pytest.raises(Refusal, match=r"'batch' cannot be told.*'s1', 's2'.*--accept-confounding"):
        stopped.study  # noqa: B018
    assert stopped.experiment.checks.components.scores.shape == (8, 2)
    accepted = source(VALUES, {"batch": batches}, accept_confounding=True).study
    np.testing.assert_allclose(accepted.z, PLAIN_Z)
    assert any("may come from it" in remark for remark in accepted.remarks)


def test_two_batches_may_be_confounded_only_together():
    with pytest.raises(Refusal, match="'run' cannot be told"):
        source(VALUES, {"plate": "11222233", "run": "22331122"}).study  # noqa: B018


@pytest.mark.parametrize("patients", ["aabbccdd", "aabbaabb"])
def test_several_samples_of_one_individual_count_once(patients):
    values = VALUES.copy()
    values[0, 0] = np.nan
    means = np.nanmean(values.reshape(-1, 4, 2), axis=2)
    opened = source(values, {"subject": patients})
    np.testing.assert_allclose(opened.study.z, source(means, {"subject": patients[::2]}).study.z)
    assert any("8 samples count as 4" in remark for remark in opened.study.remarks)


def test_repeated_samples_of_null_genes_keep_z_standard_normal():
    rng = np.random.default_rng(0)
    values = 9 + np.repeat(rng.normal(size=(3000, 6)), 3, axis=1) + rng.normal(0, 0.2, (3000, 18))
    assert source(values, {"animal": np.repeat(range(6), 3)}).study.z.std() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("annotations", "design", "cause"),
    [
        ({"sex": "mfmfmfmf"}, {"adjust": ("age",)}, "No sample annotation is called 'age'.*'sex', 'none'"),
        ({}, {"adjust": ("group",)}, "holds the groups themselves"),
        ({"age": [30, 41, "", 52, 33, 47, 61, 29]}, {"adjust": ("age",)}, "unknown for 's3'"),
        ({"age": [30, 41, "old", 52, 33, 47, 61, 29]}, {"adjust": ("age",)}, "unknown for 's3'"),
        ({"sex": "mfmfmfmf"}, {"adjust": ("none", "sex")}, "either for nothing or"),
        ({"batch": ["KO"] * 4 + ["WT"] * 4}, {}, "'batch' cannot be told"),
        ({"donor": "aaaabbbb"}, {}, "one individual.*--adjust none"),
        ({"pair": "abcdaefg"}, {}, "no samples are left"),
        ({"batch": "12121212"}, {"test": "welch"}, "Welch's t cannot allow for 'batch'"),
    ],
)
def test_designs_that_cannot_be_fitted_say_why(annotations, design, cause):
    with pytest.raises(Refusal, match=cause):
        source(VALUES, annotations, **design).study  # noqa: B018


def test_a_row_whose_gaps_confound_it_is_kept_unused():
    values = VALUES.copy()
    values[0, [2, 3, 4, 5]] = np.nan
    study = source(values, {"batch": "11221122"}).study
    assert np.isnan(study.z[0])
    assert "cannot tell the groups" in study.notes[0]


def test_other_annotations_are_offered_with_what_they_explain():
    rng = np.random.default_rng(1)
    warm = np.arange(40) % 2
    values = 9 + rng.normal(size=(1000, 40)) + rng.choice([-2, 2], (1000, 1)) * warm  # half of the variance
    first, second = source(values, {"noise": rng.choice(list("abc"), 40), "room": warm}).experiment.offers
    assert (first.name, first.is_missed, second.name, second.is_missed) == ("room", True, "noise", False)
    assert (first.explained, second.explained) == pytest.approx((0.5, 0), abs=0.03)

"""Columns that could be taken for something else: each is read rightly, or asked about."""

import numpy as np
import pandas as pd
import pytest

from shrinkdash.inputs import Reading, guess
from shrinkdash.inputs.layouts.guessing import likeness_to_results
from tests.inputs.made_up import csv, refusal_of, results, study_of, table_of

DATA, OTHER = results(200), results(200, seed=1)


def columns(**named):
    return pd.DataFrame(named).to_csv(index=False)


def assert_reads(study, data=DATA, way=1):
    np.testing.assert_allclose(study.z, way * data.z, rtol=1e-6)
    np.testing.assert_allclose(study.effect.values, way * data.lfc, rtol=1e-6)


@pytest.mark.parametrize(("name", "source"), [("Methylation", "unit"), ("AUC", "unit"), ("value", "z"), ("P(on)", "p")])
@pytest.mark.parametrize("ids", [{}, {"Gene": "id"}])
def test_a_named_column_is_not_judged_by_its_values(name, source, ids):
    content = csv(DATA, **ids, **{name: source})
    assert refusal_of(content).setting == refusal_of(content, statistic_column=name).setting == "statistic"


@pytest.mark.parametrize("name", ["P(methylated)", "posterior p", "P site"])
def test_a_lone_p_in_a_name_needs_an_effect_that_goes_with_it(name):
    assert refusal_of(csv(DATA, gene="id", logFC="lfc", **{name: "unit"})).setting == "statistic"
    assert_reads(study_of(csv(DATA, gene="id", logFC="lfc", **{name: "p"})))


@pytest.mark.parametrize("name", ["-log10(p)", "z"])
def test_plain_p_values_under_another_statistic_s_name_are_asked_about(name):
    assert refusal_of(csv(DATA, gene="id", **{name: "p"})).setting == "statistic"


def test_a_score_that_runs_against_the_effect_is_pointed_out():
    study = study_of(columns(gene=DATA.id, Score=-DATA.z, logFC=DATA.lfc, p=DATA.p))
    assert_reads(study)
    assert "'Score' runs against column 'logFC'" in study.remarks[0]


@pytest.mark.parametrize("words", [("Up in KO", "Down in KO", "none"), ("hit", "hit", ""), ("1", "-1", "0")])
def test_calls_in_any_words_are_no_comparisons(words):
    frame = DATA.assign(call=np.select([DATA.z > 2, DATA.z < -2], words[:2], words[2]))
    assert_reads(study_of(csv(frame, gene="id", logFC="lfc", p="p", comparison="call")))


def test_a_log_ratio_is_an_effect_and_names_its_sides():
    assert refusal_of(csv(DATA, **{"log2(KO/WT)": "lfc"})).setting == "statistic_column"
    study = study_of(csv(DATA, gene="id", p="p", **{"log2(KO/WT)": "lfc"}))
    assert_reads(study)
    assert study.sides == ("KO", "WT")


@pytest.mark.parametrize(
    "name",
    [
        *("B-H p-value", "B.H.p.value", "False discovery rate", "FWER", "p.ajusted", "Benjamini", "Holm p"),
        *("p (Hochberg)", "Storey p", "p.FWE", "family-wise p-value", "p-value (multiple testing)", "local fdr"),
        *("p.BY", "p-value F.D.R.", "p value FDR0.05"),
        *("BY p-value", "p (Šídák)", "p ajustada", "p corregido", "p adjsuted", "P Bonferoni", "MTC p", "p-value BKY"),
    ],
)
def test_other_names_of_adjusted_p_values(name):
    assert "Raw p-values are needed" in refusal_of(csv(DATA, gene="id", logFC="lfc", **{name: "q"})).cause
    assert_reads(study_of(csv(DATA, gene="id", logFC="lfc", **{name: "q"}, p="p")))


def test_the_log_of_an_adjusted_column_is_adjusted_too():
    frame = DATA.assign(logq=-np.log10(DATA.q).round(3))
    volcano = {"gene": "id", "logFC": "lfc", "padj": "q", "-log10(p)": "logq"}
    assert "'-log10(p)' holds adjusted" in refusal_of(csv(frame, **volcano)).cause
    assert_reads(study_of(csv(frame, **volcano, z="z")))
    assert_reads(study_of(csv(frame, **volcano | {"-log10(p)": "logp"})))


def test_a_signed_fold_change_is_dropped_where_a_mean_was_negative():
    fold = DATA.fold.to_numpy().copy()
    fold[:8], fold[8:20] = 0.4, -fold[8:20]
    study = study_of(columns(id=DATA.id, **{"Signal to noise": DATA.z / 3, "Fold Change": fold}, p=DATA.p))
    np.testing.assert_allclose(study.z, DATA.z)
    np.testing.assert_allclose(study.effect.values, DATA.lfc.where(DATA.row > 20))


def test_a_fold_change_of_unsure_scale_is_asked_about():
    assert_reads(study_of(csv(DATA, gene="id", FC="lfc", p="p")))
    content = columns(gene=DATA.id, FC=DATA.fold.where(DATA.row > 50, DATA.fold / 3), p=DATA.p)
    assert refusal_of(content).setting == "effect_scale"
    assert study_of(content, effect_scale="signed-fold").effect.values[50:] == pytest.approx(DATA.lfc[50:])


def test_a_ratio_does_not_make_every_gene_up():
    content = csv(DATA, gene="id", p="p", **{"KO/WT": "ratio"})
    assert refusal_of(content, sign_column="KO/WT").setting == "sign_column"
    assert refusal_of(content, effect_column="KO/WT").setting == "effect_scale"
    assert_reads(study_of(content, effect_column="KO/WT", effect_scale="ratio"))
    named = study_of(csv(DATA, gene="id", p="p", FC="ratio"), effect_column="none", sign_column="FC")
    np.testing.assert_allclose(named.z, DATA.z)


@pytest.mark.parametrize(("component", "label"), [("C", "log2 fold change"), ("D", "log odds ratio")])
def test_mast_s_coefficient_has_its_component_s_scale(component, label):
    both = pd.concat([DATA.assign(part="C"), DATA.assign(part="D")], ignore_index=True)
    named = {"primerid": "id", "component": "part", "Pr(>Chisq)": "p", "coef": "lfc"}
    assert study_of(csv(both, **named), contrast=component).effect.label == label
    assert study_of(csv(both[both.part == component], **named)).effect.label == label


@pytest.mark.parametrize("name", ["label", "Comparison", "group"])
def test_calls_of_up_and_down_are_no_comparisons(name):
    frame = DATA.assign(call=DATA.way.where(DATA.p < 0.05, "NS"))
    content = csv(frame, Protein="id", log2FC="lfc", pvalue="p", **{name: "call"})
    assert_reads(study_of(content))
    assert guess(table_of(content)).layout == ""


@pytest.mark.parametrize(
    ("header", "tool"),
    [
        ({"ID": "id", "logFC": "lfc", "AveExpr": "mean", "t": "t", "P.Value": "p", "adj.P.Val": "q"}, "limma"),
        ({"ID": "id", "logFC": "lfc", "P.Value": "p", "adj.P.Val": "q"}, ""),
        ({"names": "id", "pvals": "p"}, ""),
        ({"gene": "id", "sgRNA": "count", "beta": "lfc", "p": "p"}, ""),
    ],
)
def test_a_tool_is_credited_only_on_evidence(header, tool):
    assert guess(table_of(csv(DATA, **header))).layout == tool


def test_a_layout_can_be_chosen_or_switched_off():
    trimmed = csv(DATA, gene="id", pval="p", b="lfc")
    assert not study_of(trimmed).signed
    assert study_of(trimmed, layout="sleuth").effect.log_base == np.e
    assert guess(table_of(trimmed), Reading(layout="sleuth")).layout == "sleuth"
    seurat = csv(DATA, gene="id", p_val="p", avg_logFC="lfc", **{"pct.1": "unit", "pct.2": "unit"})
    assert (study_of(seurat).effect.log_base, study_of(seurat, layout="none").effect.log_base) == (np.e, 2)
    assert guess(table_of(seurat), Reading(layout="none")).layout == ""


@pytest.mark.parametrize(
    "header",
    [
        {"betahat": "lfc", "sebetahat": "se"},
        {"beta_hat": "lfc", "se_beta_hat": "se"},
        {"b": "lfc", "se": "se", "pval": "p"},
        {"B": "lfc", "Std. Error": "se"},
        {"b_KO": "lfc", "se_KO": "se", "p_KO": "p"},
        {"KO.b": "lfc", "KO.se": "se"},
        {"coef": "lfc", "se(coef)": "se"},
        {"betahat": "lfc", "sebetahat": "se", "lfsr": "unit", "qvalue": "unit"},
        {"KO/WT (log2)": "lfc", "p": "p"},
        {"log2 KO vs WT": "lfc", "p": "p"},
        {"logFC_Adjuvant": "lfc", "pvalue_Adjuvant": "p"},
    ],
)
def test_other_names_of_an_effect_and_its_error(header):
    assert_reads(study_of(csv(DATA, gene="id", **header)))


@pytest.mark.parametrize(("source", "label"), [("odds", "log odds ratio"), ("lfc", "effect")])
def test_regenie_s_htp_effect_is_an_odds_ratio_or_a_slope(source, label):
    study = study_of(csv(DATA, Name="id", Trait="word", Effect=source, LCI_Effect="unit", UCI_Effect="mean", Pval="p"))
    assert_reads(study)
    assert study.effect.label == label


def test_a_test_that_perseus_wrote_twice_is_one_comparison():
    named = {"-Log Student's T-test p-value KO_WT": DATA.logp, "Student's T-test Difference KO_WT": DATA.lfc}
    assert_reads(study_of(columns(**{"-Log(P-value)": DATA.logp.round(5)}, Difference=DATA.lfc.round(5), **named)))
    assert_reads(study_of(columns(**named, **{f"{name}_1": values for name, values in named.items()})))
    assert refusal_of(columns(**{"-Log(P-value)": OTHER.logp}, Difference=OTHER.lfc, **named)).setting == "contrast"


@pytest.mark.parametrize("mangled", [False, True])
@pytest.mark.parametrize("cases", [["KO"], ["KO", "HET"], ["Test", "neg"]])
def test_proteome_discoverer_s_ratios_go_with_their_p_values(cases, mangled):
    frame = pd.DataFrame({"Accession": DATA.id})
    for case, part in zip(cases, (DATA, OTHER), strict=False):
        for name, source in {"": "ratio", " P-Value": "p", " Adj. P-Value": "q", " Variability [%]": "mean"}.items():
            frame[f"Abundance Ratio{name}: ({case}) / (WT)"] = part[source]
    if mangled:
        frame.columns = frame.columns.str.replace(r"\W", ".", regex=True)
    study = study_of(csv(frame), contrast=f"{cases[0]} / WT")
    assert_reads(study)
    assert study.sides == (cases[0], "WT")


def test_progenesis_s_highest_condition_gives_the_direction():
    up = DATA.z > 0
    named = {"Accession": DATA.id, "Anova (p)": DATA.p, "Max fold change": DATA.fold.abs()}
    study = study_of(columns(**named, **{"Highest mean condition": np.where(up, "KO", "WT")}))
    assert_reads(study)
    assert study.sides == ("KO", "WT")
    three = study_of(columns(**named, **{"Highest mean condition": np.resize(["KO", "WT", "HET"], len(up))}))
    assert (three.signed, three.effect) == (False, None)


def test_the_sides_can_be_named_and_swapped():
    content = csv(DATA, gene="id", logFC="lfc", p="p")
    assert study_of(content).sides is None
    study = study_of(content, sides=("normal", "tumour"), flip=True)
    assert_reads(study, way=-1)
    assert study.sides == ("tumour", "normal")
    assert study_of(csv(DATA, gene="id", p="p"), sides=("normal", "tumour")).sides is None


def test_cuffdiff_s_up_means_higher_in_its_second_sample():
    frame = DATA.assign(a="wt", b="ko", status="OK")
    content = csv(frame, test_id="id", sample_1="a", sample_2="b", status="status", log2_fold_change="lfc", p="p")
    assert study_of(content).sides == ("ko", "wt")
    assert study_of(content, sides=("knockout", "wild type")).sides == ("knockout", "wild type")
    assert "--flip" in str(refusal_of(content, sides=("WT", "KO")))


@pytest.mark.parametrize(
    "header",
    [
        {"Mean KO": "mean", "Mean WT": "mean", "SD KO": "mean", "Fold change (KO/WT)": "fold"},
        {"KO": "mean", "WT": "mean", "log2(KO/WT)": "lfc"},
        {"KO": "mean", "WT": "mean", "FC_KO_WT": "ratio"},
        {"KO": "mean", "WT": "mean", "M": "lfc"},
        {"logCPM": "mean", "LR": "chi2", "F": "chi2"},
        {"baseMean": "mean", "mean_KO": "mean", "mean_WT": "mean"},
    ],
)
def test_results_with_no_p_are_no_matrix(header):
    content = csv(DATA, gene="id", **header)
    assert not guess(table_of(content)).is_matrix
    assert "No column of p-values" in refusal_of(content).cause


@pytest.mark.parametrize(
    "names",
    [("P_1", "P_2", "T_1", "T_2"), ("Diff_1", "Diff_2", "Z_1", "adj_1"), ("Diff_A", "Diff_B", "C"), "1234", "ABEF"],
)
def test_samples_may_be_named_like_results(names):
    values = np.random.default_rng(0).normal(8, 1, (len(DATA), len(names)))
    assert guess(table_of(pd.DataFrame(values, DATA.id, list(names)).to_csv())).is_matrix


def test_a_sheet_of_settings_looks_least_like_results():
    settings = "".join(f"Setting {row},{'0.5' if row % 3 == 0 else 'text'}\n" for row in range(30))
    sheets = [
        f"Parameter,P-value\n{settings}",
        csv(DATA, x="p"),
        csv(DATA, gene="id", **{"Score(d)": "z", "q-value(%)": "mean"}),
        csv(DATA, gene="id", p="p"),
    ]
    assert [likeness_to_results(table_of(sheet)) for sheet in sheets] == [0, 1, 2, 3]
    assert refusal_of(settings).setting in ("statistic", "statistic_column")

"""Each tool's header, over made-up numbers."""

import numpy as np
import pandas as pd
import pytest

from shrinkdash.inputs import NO_COLUMN, Reading, guess
from tests.inputs.made_up import csv, refusal_of, results, study_of, table_of

DATA = results()

# Each column is "its name=what it holds", as named in made_up.results.
SIGNED = {
    "limma": "=id; logFC=lfc; AveExpr=mean; t=t; P.Value=p; adj.P.Val=q; B=noise",
    "GEO2R": "ID=id; adj.P.Val=q; P.Value=p; t=t; B=noise; logFC=lfc; Gene.symbol=symbol",
    "DESeq2": "GeneID=id; padj=q; pvalue=p; lfcSE=se; stat=z; log2FoldChange=lfc; baseMean=mean; Symbol=symbol",
    "DESeq2:LRT": "=id; baseMean=mean; log2FoldChange=lfc; lfcSE=se; stat=chi2; pvalue=p; padj=q",
    "edgeR": "=id; logFC=lfc; logCPM=mean; F=chi2; PValue=p; FDR=q",
    "edgeR:LR": "=row; genes=id; logFC=lfc; logCPM=mean; LR=chi2; PValue=p; FDR=q",
    "sleuth": "target_id=id; pval=p; qval=q; b=lfc; se_b=se; mean_obs=mean",
    "Seurat": "=id; p_val=p; avg_log2FC=lfc; pct.1=unit; pct.2=unit; p_val_adj=q",
    "scanpy": "names=id; scores=z; logfoldchanges=lfc; pvals=p; pvals_adj=q",
    "MAST": "primerid=id; Pr(>Chisq)=p; coef=lfc; ci.hi=noise; ci.lo=noise; fdr=q",
    "MAGeCK:RRA": "id=id; neg|score=unit; neg|p-value=less; neg|fdr=q; neg|lfc=lfc; pos|score=unit; "
    "pos|p-value=greater; pos|lfc=lfc",
    "MAGeCK:MLE": "Gene=id; sgRNA=count; A|beta=lfc; A|z=z; A|p-value=unit; A|fdr=q; A|wald-p-value=p; A|wald-fdr=q",
    "DEP": "name=symbol; ID=id; KO_vs_WT_p.val=p; KO_vs_WT_p.adj=q; significant=word; KO_vs_WT_ratio=lfc",
    "Perseus": "N: -Log Student's T-test p-value KO_WT=logp; N: Student's T-test q-value KO_WT=q; "
    "N: Student's T-test Difference KO_WT=lfc; N: Student's T-test Test statistic KO_WT=t; T: Protein IDs=id",
    "Perseus:volcano plot": "Significant=word; -LOG(P-value)=logp; Difference=lfc; Protein IDs=id",
    "Affymetrix TAC": "ID=id; KO Avg (log2)=mean; WT Avg (log2)=mean; Fold Change=fold; P-val=p; FDR P-val=q",
    ":TAC 3": "Transcript Cluster ID=id; Fold Change (linear) (KO vs. WT)=fold; ANOVA p-value (KO vs. WT)=p; "
    "FDR p-value (KO vs. WT)=q",
    "Partek": "Column #=row; Probeset ID=id; p-value(Type)=unit; p-value(KO vs. WT)=p; stepup(p-value(KO vs. WT))=q; "
    "Ratio(KO vs. WT)=ratio; Fold-Change(KO vs. WT)=fold; Fold-Change(KO vs. WT) (Description)=word; F(Type)=chi2",
    "PLINK": "CHR=count; SNP=id; BP=row; A1=word; F_A=unit; F_U=unit; A2=word; CHISQ=chi2; P=p; OR=odds",
    "PLINK:2": "#CHROM=count; POS=row; ID=id; A1_FREQ=unit; TEST=word; OBS_CT=count; OR=odds; LOG(OR)_SE=se; "
    "Z_STAT=z; P=p",
    "GWAS-SSF": "chromosome=count; base_pair_location=row; effect_allele=word; beta=lfc; standard_error=se; "
    "effect_allele_frequency=unit; neg_log_10_p_value=logp; rsid=id",
    "REGENIE": "CHROM=count; GENPOS=row; ID=id; A1FREQ=unit; TEST=word; BETA=lfc; SE=se; CHISQ=chi2; LOG10P=logp",
    "BOLT-LMM": "SNP=id; F_MISS=unit; P_LINREG=unit; BETA=lfc; SE=se; P_BOLT_LMM_INF=unit; P_BOLT_LMM=p",
    "SAIGE": "CHR=count; MarkerID=id; BETA=lfc; SE=se; Tstat=noise; var=mean; p.value=p; p.value.NA=unit",
    "METAL": "MarkerName=id; Allele1=word; Effect=lfc; StdErr=se; P-value=p; Direction=word; HetPVal=unit",
    ":Proteome Discoverer": "Accession=id; Abundance Ratio: (KO) / (WT)=ratio; "
    "Abundance Ratio Adj. P-Value: (KO) / (WT)=q; Abundance Ratio P-Value: (KO) / (WT)=p",
    ":t-test": "Gene=id; Fold change=ratio; P value (t-test)=p",
    ":spreadsheet": "Gene=id; Mean KO=mean; Mean WT=mean; Fold change (KO/WT)=fold; T-test=p",
    ":log in brackets": "Metabolite=id; Fold-Change(log2)=lfc; p (BH)=q; p (unadjusted)=p",
    ":MetaboAnalyst": "=id; FC=ratio; log2(FC)=lfc; raw.pval=p; -log10(p)=logp",
    ":camel case": "geneName=id; adjustedPValue=q; rawPValue=p; logFoldChange=lfc",
    "limma:write.fit": "A=mean; Coef=lfc; t=t; p.value=p; F=chi2; F.p.value=unit; Genes.ID=id; Genes.Symbol=symbol",
    "DEqMS": "logFC=lfc; t=noise; P.Value=unit; gene=id; sca.t=t; sca.P.Value=p; sca.adj.pval=q",
    "Seurat:1": "=id; p_val=p; avg_diff=lfc; pct.1=unit; pct.2=unit",
    "Seurat:conserved markers": "=id; A_p_val=p; A_avg_logFC=lfc; max_pval=unit; minimump_p_val=unit",
    "DEP:diff": "name=symbol; ID=id; A_vs_B_diff=lfc; A_vs_B_p.adj=q; A_vs_B_p.val=p; significant=word",
    "Perseus:MaxQuant": "-Log t-test p value=logp; t-test Difference=lfc; Protein IDs=id; id=row",
    "rMATS": "ID=row; GeneID=id; PValue=p; FDR=q; IncLevelDifference=lfc",
    ":SNPTEST": "rsid=id; frequentist_add_pvalue=p; frequentist_add_beta_1=lfc; frequentist_add_se_1=se",
    ":DIA-NN": "Protein.Group=id; Genes=symbol; logFC=lfc; unadjp=p; adjp=q",
    ":no p": "Locus=id; Estimate=lfc; Std. Error=se",
}


def written(header):
    return csv(DATA, **dict(column.strip().rsplit("=", 1) for column in header.split(";")))


@pytest.mark.parametrize("layout", SIGNED)
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_a_tool_s_table_gives_z_ids_and_effects(layout, case):
    header, body = written(SIGNED[layout]).split("\n", 1)
    if layout == ":camel case" and case is not str:
        header = "gene_name,adjusted_p_value,raw_p_value,log_fold_change"
    study = study_of(f"{case(header)}\n{body}")
    np.testing.assert_allclose(study.z, DATA.z, rtol=1e-7)
    np.testing.assert_allclose(study.effect.values, DATA.lfc, rtol=1e-7)
    assert list(study.ids) == list(DATA.id)


@pytest.mark.parametrize("layout", SIGNED)
def test_the_tool_is_named(layout):
    assert guess(table_of(written(SIGNED[layout]))).layout == layout.split(":")[0]


@pytest.mark.parametrize(
    ("layout", "log_base"),
    [
        ("limma", 2),
        ("limma:write.fit", 2),
        ("Seurat:1", np.e),
        ("Seurat:conserved markers", np.e),
        ("sleuth", np.e),
        ("PLINK", np.e),
        ("Perseus", 2),
        ("REGENIE", None),
    ],
)
def test_the_effect_s_scale_is_known(layout, log_base):
    assert study_of(written(SIGNED[layout])).effect.log_base == log_base


@pytest.mark.parametrize(
    "header",
    [
        "ID=id; adj.P.Val=q; P.Value=p; F=chi2; Gene.symbol=symbol",
        "=id; logFC.b=lfc; logFC.c=noise; logCPM=mean; LR=chi2; PValue=p; FDR=q",
        "target_id=id; pval=p; qval=q; test_stat=chi2; rss=mean",
        "CHR=count; SNP=id; UNADJ=p; GC=unit; BONF=q; FDR_BH=q",
        "CHR=count; SNP=id; EMP1=p; EMP2=q",
        "GENE=id; NSNPS=count; ZSTAT=noise; P=p",
        "Accession=id; Anova (p)=p; q Value=q; Max fold change=mean",
    ],
)
def test_an_f_or_chi_square_gives_no_direction(header):
    study = study_of(written(header))
    assert not study.signed
    np.testing.assert_allclose(study.z, DATA.z.abs())


@pytest.mark.parametrize(
    "header", ["id=id; p.neg=less; fdr.neg=q; p.pos=greater", "GENE=id; normZ=z; pval_synth=less; pval_supp=greater"]
)
def test_a_screen_s_two_one_sided_tests_are_paired(header):
    np.testing.assert_allclose(study_of(written(header)).z, DATA.z)


@pytest.mark.parametrize("name", ["neg|p-value", "pos|p-value", "p_greater"])
def test_one_side_alone_is_not_read_as_two_sided(name):
    content = written(f"id=id; {name}=greater")
    assert refusal_of(content).setting == "statistic"
    np.testing.assert_allclose(study_of(content, statistic="p-greater").z, DATA.z)


@pytest.mark.parametrize("annotated", [False, True])
def test_galaxy_s_deseq2_table_needs_no_header(annotated):
    extra = ["count", "row", "row", "way", "word", "symbol"] * annotated
    study = study_of(DATA[["id", "mean", "lfc", "se", "z", "p", "q", *extra]].to_csv(header=False, index=False))
    np.testing.assert_allclose(study.z, DATA.z)
    np.testing.assert_allclose(study.effect.se, DATA.se)
    assert (list(study.ids), study.symbols is not None) == (list(DATA.id), annotated)


def test_other_columns_without_a_header_are_not_taken_for_galaxy_s():
    content = DATA[["id", "mean", "lfc", "se", "noise", "p", "q"]].to_csv(header=False, index=False)
    assert guess(table_of(content)).reading.statistic_column is None


@pytest.mark.parametrize(
    "header", ["=row; Unnamed: 0=id; Symbol=symbol", "Gene name=title; Gene=id", "Locus=id; Accession=rare"]
)
def test_the_id_is_no_row_number_title_or_sparse_annotation(header):
    frame = DATA.assign(title="kinase " + DATA.symbol, rare=DATA.symbol.where(DATA.row < 9))
    columns = dict(column.rsplit("=", 1) for column in header.split("; "))
    assert list(study_of(csv(frame, **columns, p="p")).ids) == list(DATA.id)


def test_words_give_the_direction_of_unsigned_effects():
    study = study_of(csv(DATA.assign(size=DATA.fold.abs()), Gene="id", FC="size", Regulation="way", p="p"))
    np.testing.assert_allclose(study.z, DATA.z)
    np.testing.assert_allclose(study.effect.values, DATA.lfc)
    assert "'Regulation'" in " ".join(study.remarks)


def test_a_statistic_that_subtracts_the_other_way_gives_no_direction():
    study = study_of(csv(DATA.assign(t=-DATA.t), gene="id", logFC="lfc", t="t", p="p"))
    np.testing.assert_allclose(study.z, DATA.z)


def test_cuffdiff_rows_that_were_not_tested_are_unused():
    frame = DATA.assign(status=["NOTEST"] + ["OK"] * 59, a="ko", b="wt", lfc=[0, np.inf, *DATA.lfc[2:]])
    columns = {"test_id": "id", "sample_1": "a", "sample_2": "b", "status": "status", "log2(fold_change)": "lfc"}
    study = study_of(csv(frame, **columns, p_value="p"))
    assert np.isnan(study.z[0])
    assert "status" in study.notes[0]
    assert (study.total_tests, study.effect.values[1]) == (59, np.inf)


def test_perseus_annotation_rows_are_no_tests():
    header, body = written(SIGNED["Perseus"]).split("\n", 1)
    study = study_of(f"{header}\n#!{{Type}}N,N,N,N,T\n#!{{C:Group}},,,,\n{body}")
    np.testing.assert_allclose(study.z, DATA.z)


def test_guesses_can_be_overridden():
    content = csv(DATA, gene="id", alias="symbol", p="unit", mine="p", logFC="noise", shift="ratio")
    chosen = {"id_column": "Alias", "statistic_column": "mine", "effect_column": "shift"}
    study = study_of(content, **chosen, statistic="p", effect_scale="ratio")
    np.testing.assert_allclose(study.z, DATA.z)
    assert list(study.ids) == list(DATA.symbol)
    bare = study_of(content, id_column=NO_COLUMN, effect_column=NO_COLUMN)
    assert (bare.signed, bare.effect, list(bare.ids[:2])) == (False, None, ["1", "2"])


def test_a_column_that_is_not_there_is_refused_but_still_guessed_around():
    content = csv(DATA, gene="id", p="p")
    refusal = refusal_of(content, id_column="probe")
    assert (refusal.setting, refusal.choices) == ("id_column", ("gene", "p", NO_COLUMN))
    assert guess(table_of(content), Reading(id_column="probe")).reading.statistic_column == "p"


OTHER = results(seed=1)[::-1].reset_index(drop=True)


@pytest.mark.parametrize("label", ["contrast", "Cluster", "group", "Some label"])
@pytest.mark.parametrize("interleaved", [False, True])
def test_stacked_contrasts_are_offered_and_never_pooled(label, interleaved):
    both = pd.concat([DATA.assign(which="A-B"), OTHER.assign(which="C-B")])
    content = csv(
        (both.sort_index() if interleaved else both).reset_index(), gene="id", p="p", logFC="lfc", **{label: "which"}
    )
    refusal = refusal_of(content)
    assert (refusal.setting, set(refusal.choices)) == ("contrast", {"A-B", "C-B"})
    assert "--contrast" in str(refusal)
    study = study_of(content, contrast="c-b")
    np.testing.assert_allclose(study.z, OTHER.z)
    assert list(study.rows.index) == list(range(60))


def test_stacking_is_found_though_r_made_the_row_names_unique():
    both = pd.concat([DATA.assign(which="T"), OTHER.assign(which="B", id=OTHER.id + "1")], ignore_index=True)
    assert refusal_of(csv(both, **{"": "id"}, gene="symbol", p="p", celltype="which")).choices == ("T", "B")


def test_tables_joined_without_a_label_are_offered_as_parts():
    content = csv(DATA, gene="id", p="p", logFC="lfc") + csv(OTHER, gene="id", p="p", logFC="lfc")
    assert refusal_of(content).choices == ("part 1", "part 2")
    np.testing.assert_allclose(study_of(content, contrast="part 2").z, OTHER.z)


def test_a_label_on_genes_is_no_contrast():
    assert len(study_of(csv(DATA, gene="id", p="p", logFC="lfc", group="way")).z) == 60


@pytest.mark.parametrize("pattern", ["{role}_{name}", "{name}.{role}", "{role} ({name})", "{name}|{role}"])
def test_side_by_side_contrasts_keep_their_own_columns(pattern):
    frame = DATA[["id"]].copy()
    for name, part in (("Test_vs_No", DATA), ("Diff_vs_T", OTHER)):
        for role, source in (("logFC", "lfc"), ("adj.P.Val", "q"), ("P.Value", "p")):
            frame[pattern.format(role=role, name=name)] = part[source]
    assert guess(table_of(csv(frame))).contrasts == refusal_of(csv(frame)).choices == ("Test_vs_No", "Diff_vs_T")
    np.testing.assert_allclose(study_of(csv(frame), contrast="Diff_vs_T").z, OTHER.z)


def test_heterozygotes_are_a_comparison_and_no_test_of_heterogeneity():
    content = csv(DATA, gene="id", logFC_het="lfc", pval_het="p", logFC_hom="noise", pval_hom="unit")
    assert refusal_of(content).choices == ("het", "hom")
    np.testing.assert_allclose(study_of(content, contrast="het").z, DATA.z)


@pytest.mark.parametrize("letters", ["np", "nsp", "nlp", "nslp"])
@pytest.mark.parametrize("group", ["1", "T cell"])
@pytest.mark.parametrize("index", [False, True])
def test_scanpy_s_one_letter_columns_keep_their_own_ids(letters, group, index):
    sources = {"n": "id", "s": "z", "l": "lfc", "p": "p"}
    parts = {"10": DATA, group: OTHER}
    frame = pd.DataFrame({f"{name}_{letter}": parts[name][sources[letter]] for name in parts for letter in letters})
    study = study_of(frame.to_csv(index=index), contrast=group)
    np.testing.assert_allclose(study.z, OTHER.z.abs() if letters == "np" else OTHER.z)
    assert (list(study.ids), study.effect is not None) == (list(OTHER.id), "l" in letters)


def test_blocks_under_titles_keep_their_own_ids():
    blocks = pd.concat([part[["id", "lfc", "p"]] for part in (DATA, OTHER)], axis=1).to_csv(index=False, header=False)
    study = study_of(f"Liver,,,Kidney,,\nGene,logFC,p,Gene,logFC,p\n{blocks}", contrast="Kidney")
    np.testing.assert_allclose(study.z, OTHER.z)
    assert list(study.ids) == list(OTHER.id)

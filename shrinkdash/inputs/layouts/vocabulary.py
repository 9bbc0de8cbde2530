"""What tools and people call their columns. Names are written in lower case, without punctuation."""

from dataclasses import dataclass, field

# A role's names, best first. An effect's role is its scale, or "fold" where only the values can tell the scale.
NAMES = {
    "p": "waldpvalue pboltlmm pboltlmminf pvalue pvalues pval pvals p rawp pvaleur pwert prt prz prf prchisq pwald "
    "plrt pscore frequentistaddpvalue rawpvalue rawpval unadj unadjp probf probt ttest",
    "log10p": "log10p log10pvalue log10pval logp logpvalue logpval mlog10p neglog10p neglog10pvalue neglogp nlog10p "
    "minuslog10p lp mlogp",
    "signed-log10p": "signedlog10p signedlogp",
    "adjusted": "padj padjust padjusted adjp adjpval adjpvalue pvaladj fdr qvalue qvalues qval q svalue bonferroni "
    "pvalueby pvalby",
    "z": "z zscore zscores zstat zstatistic zvalue zval waldz",
    "t": "t tstat tstatistic tstatistics tvalue tval tscore moderatedt modt tratio",
    "score": "stat statistic teststat teststatistic waldstat waldstatistic wald scores score",
    "squared": "f fstat fvalue fstatistic lr chisq chi2 chisquare",
    "df": "df dftotal degreesoffreedom degreesfree dof",
    "se": "lfcse se stderr stderror standarderror sebeta betase seb logorse selogfc selog2fc logfcse log2fcse slopese "
    "frequentistaddse1",
    "log2": "log2foldchange log2fc logfc avglog2fc logfoldchanges logfoldchange log2foldchanges lfc l2fc log2ratio "
    "logratio log2fold studentsttestdifference welchsttestdifference ttestdifference",
    "ln": "lnfc lnfoldchange lnratio",
    "log10": "log10fc log10foldchange log10ratio",
    "fold": "foldchange fc foldchanges ratio fold foldregulation",
    "odds-ratio": "or oddsratio",
    "other": "beta effect effectsize estimate coef coefficient logor logodds logoddsratio difference diff meandiff "
    "meandifference deltabeta deltapsi incleveldifference slope nes rho cor correlation methdiff "
    "frequentistaddbeta1",
    "ratio": "hazardratio hr",
    "direction": "direction regulation updown sign regulated change trend",
    "id": "id idref probeid probesetid probeset probe testid targetid transcriptid transcriptclusterid featureid "
    "geneid ensemblgeneid ensemblid ensembl ensgene rsid rsids rs snp snpid variantid markername markerid marker "
    "variant majorityproteinids proteinids proteinid proteingroups proteingroup pgproteingroups protein accession "
    "uniprot uniprotid primerid probename feature rownames indexlevel0 identifier transcript mirna "
    "metabolite compound cpg",
    "symbol": "genesymbol symbol genesymbols hgncsymbol mgisymbol genessymbol externalgenename extgene genename "
    "genenames gene genes pggenes ilmngene hgnc sym names name",
    "contrast": "contrast contrasts comparison comparisons",
    "group": "cluster clusterid group celltype label condition term test tissue timepoint trait phenotype",
}
EFFECT_ROLES = ("log2", "ln", "log10", "odds-ratio", "fold", "other", "ratio")

_MODIFIERS = {
    "adjusting": "adj adjust adjusted fdr bh benjamini bonferroni bonf holm sidak corrected corr stepup fwer q padj",
    "negating": "non not un no without before",
    "unsigning": "abs absolute max",
    "siding": "neg pos less greater",
    "diverting": "detection het heterogeneity hwe shapiro normality levene",
    "fillers": "student students welch s test ttest anova wald raw nominal unadjusted uncorrected unadj two sided "
    "tailed neg negative minus signed linear avg average abundance value",
}
# Words that make a p-value an adjusted one, that undo those, that strip an effect of its sign, that make a p-value
# one-sided, that make it a check on the data and no result, and that say nothing.
ADJUSTING, NEGATING, UNSIGNING, SIDING, DIVERTING, FILLERS = (frozenset(words.split()) for words in _MODIFIERS.values())


@dataclass(frozen=True)
class Layout:
    """A tool's table: the names that give it away, and those that mean something of their own there.

    "_l" stands for every name that ends so, whatever comparison it starts with.
    """

    name: str
    signature: str
    roles: dict[str, str] = field(default_factory=dict)  # these outrank NAMES; "" takes a name's role away
    usable: tuple[str, str] | None = None  # a column, and what it holds in the rows that were tested


LAYOUTS = (
    Layout("GEO2R", "id adjpval pvalue"),
    Layout("limma's write.fit", "coef t fpvalue", {"coef": "log2", "fpvalue": "", "genesid": "id"}),
    Layout("DEqMS", "scat scapvalue scaadjpval logfc", {"scapvalue": "p", "scat": "t", "scaadjpval": "adjusted"}),
    Layout("limma", "aveexpr pvalue"),
    Layout("limma, two-colour", "m a pvalue", {"m": "log2"}),
    Layout("DESeq2", "basemean log2foldchange"),
    Layout("DESeq2 with s-values", "basemean log2foldchange svalue", {"lfcse": ""}),  # a posterior sd
    Layout("edgeR", "logcpm pvalue"),
    Layout(
        "Cuffdiff",
        "testid status sample1 sample2",
        {"sample1": "contrast", "sample2": "contrast"},
        usable=("status", "OK"),
    ),
    Layout("sleuth", "b seb pval", {"b": "ln"}),
    Layout("Seurat", "pct1 pct2", {"gene": "id", "cluster": "contrast", "avglogfc": "ln", "avgdiff": "ln"}),
    Layout("Seurat's conserved markers", "maxpval minimumppval", {"logfc": "ln"}),
    Layout("scanpy", "names pvals", {"names": "id", "group": "contrast", "scores": "score"}),
    Layout("scanpy, wide", "_n _p _l", {"_l": "log2", "_s": "score"}),
    Layout("scanpy, wide", "_n _p _s", {"_s": "score"}),
    Layout("rMATS", "geneid incleveldifference", {"id": ""}),
    Layout("MSstats", "protein label pvalue", {"label": "contrast"}),
    Layout("MAST", "primerid prchisq", {"coef": "log2"}),
    Layout(
        "MAGeCK RRA",
        "negpvalue pospvalue",
        {"negpvalue": "p-less", "pospvalue": "p-greater", "neglfc": "log2", "poslfc": ""},
    ),
    Layout("MAGeCK RRA", "pneg ppos", {"pneg": "p-less", "ppos": "p-greater"}),
    Layout("DrugZ", "pvalsynth pvalsupp", {"pvalsynth": "p-less", "pvalsupp": "p-greater"}),
    Layout("MAGeCK sgRNA", "sgrna plow phigh ptwosided", {"ptwosided": "p", "sgrna": "id", "score": ""}),
    Layout("MAGeCK MLE", "gene sgrna beta"),
    Layout("DEP", "name pval padj ratio significant", {"ratio": "log2"}),
    Layout("DEP", "name pval padj diff significant", {"diff": "log2"}),
    Layout("Perseus", "studentsttestdifference", {"id": ""}),  # MaxQuant's row number
    Layout("Perseus", "welchsttestdifference", {"id": ""}),
    Layout("Perseus", "ttestdifference", {"id": ""}),
    Layout("Perseus volcano plot", "logpvalue difference", {"difference": "log2"}),
    Layout("Affymetrix TAC", "id foldchange pval fdrpval", {"group": ""}),
    Layout("Partek", "column pvalue foldchange"),
    Layout("PLINK meta-analysis", "snp p pr q i", {"pr": "", "orr": "", "betar": "", "q": ""}),
    Layout("PLINK 2", "chrom id test obsct", {"test": "contrast"}),
    Layout("PLINK", "chr snp bp a1 p", {"test": "contrast", "fa": "", "fu": ""}),
    Layout("PLINK permutations", "snp emp1", {"emp1": "p", "emp2": "adjusted"}),
    Layout("MAGMA", "gene nsnps zstat p", {"zstat": ""}),  # the probit of p, whose sign is no direction
    Layout("GWAS-SSF", "chromosome basepairlocation effectallele"),
    Layout("REGENIE", "genpos log10p"),
    Layout("BOLT-LMM", "snp pboltlmminf"),
    Layout("SAIGE", "tstat var pvalue", {"tstat": "", "pvaluena": ""}),
    Layout("METAL", "markername allele1 direction", {"direction": ""}),
    Layout("GCTA", "snp b p", {"b": "other"}),
)

# Galaxy writes DESeq2's table with no header, and its annotation tool adds the last six columns.
GALAXY_DESEQ2 = "id baseMean log2FoldChange lfcSE stat pvalue padj chromosome start end strand biotype symbol"

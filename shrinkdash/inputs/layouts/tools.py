"""The tables that tools write, as data. Names are in lower case without punctuation, as in the vocabulary."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    """A tool's table: the names that give it away, and those that mean something of their own there.

    "_l" stands for every name that ends so, whatever comparison it starts with.
    """

    key: str  # for --layout; a tool's variants share one
    tool: str  # "" for a custom that many tools share
    signature: str
    roles: dict[str, str] = field(default_factory=dict)  # these outrank the vocabulary; "" takes a name's role away
    proof: str = ""  # further names, without which the table is read the same way but the tool is not credited
    leads: bool = False  # the signature must be the first columns, in its order
    usable: tuple[str, str] | None = None  # a column, and what it holds in the rows that were tested
    scales: tuple[str, dict[str, str]] | None = None  # a column, and the effect's scale where it holds each word
    side_columns: tuple[str, str] | None = None  # up means higher in what the first holds than in what the second does
    versus: bool = False  # "A vs B" in the effect's name is A over B, which elsewhere cannot be relied on


NO_LAYOUT = Layout("none", "", "")
_PERSEUS = {"id": ""}  # MaxQuant's row number

LAYOUTS = (
    Layout("limma", "limma", "aveexpr pvalue adjpval"),
    Layout("limma", "limma", "coef t fpvalue", {"coef": "log2", "fpvalue": "", "genesid": "id"}),
    Layout("limma", "limma", "m a pvalue", {"m": "log2"}, proof="t b"),
    Layout("geo2r", "GEO2R", "id adjpval pvalue", leads=True),
    Layout("deseq2", "DESeq2", "basemean log2foldchange", proof="lfcse padj"),
    Layout("deseq2", "DESeq2", "basemean log2foldchange svalue", {"lfcse": ""}),  # a posterior sd
    Layout("edger", "edgeR", "logcpm pvalue", proof="logfc"),
    Layout(
        "cuffdiff",
        "Cuffdiff",
        "testid status sample1 sample2",
        {"sample1": "contrast", "sample2": "contrast"},
        usable=("status", "OK"),
        side_columns=("sample2", "sample1"),
    ),
    Layout("sleuth", "sleuth", "b seb pval", {"b": "ln"}, proof="targetid qval"),
    Layout("rmats", "rMATS", "geneid incleveldifference", {"id": ""}),
    Layout("tac", "Affymetrix TAC", "id foldchange pval fdrpval", {"group": ""}, versus=True),
    Layout("partek", "Partek", "column pvalue foldchange", proof="ratio", versus=True),
    Layout(
        "seurat",
        "Seurat",
        "pct1 pct2",
        {"gene": "id", "cluster": "contrast", "avglogfc": "ln", "avgdiff": "ln"},
        proof="pval",
    ),
    Layout("seurat", "Seurat", "maxpval minimumppval", {"logfc": "ln"}),  # conserved markers
    Layout("scanpy", "scanpy", "names pvals", {"names": "id", "group": "contrast", "scores": "score"}, "pvalsadj"),
    Layout("scanpy", "scanpy", "_n _p _l", {"_l": "log2", "_s": "score"}),
    Layout("scanpy", "scanpy", "_n _p _s", {"_s": "score"}),
    Layout(
        "mast",
        "MAST",
        "primerid prchisq",
        {"coef": "log2", "component": "contrast"},
        scales=("component", {"D": "log-odds"}),  # the discrete part models whether a gene is detected
    ),
    Layout("msstats", "MSstats", "protein label log2fc se df pvalue adjpvalue", {"label": "contrast"}),
    Layout(
        "deqms",
        "DEqMS",
        "scat scapvalue scaadjpval logfc",
        {"scapvalue": "p", "scat": "t", "scaadjpval": "adjusted"},
    ),
    Layout("dep", "DEP", "name pval padj ratio significant", {"ratio": "log2"}, versus=True),
    Layout("dep", "DEP", "name pval padj diff significant", {"diff": "log2"}, versus=True),
    Layout("perseus", "Perseus", "studentsttestdifference", _PERSEUS),
    Layout("perseus", "Perseus", "welchsttestdifference", _PERSEUS),
    Layout("perseus", "Perseus", "ttestdifference", _PERSEUS),
    Layout("perseus", "Perseus", "logpvalue difference", {"difference": "log2"}, proof="significant"),  # its volcano
    Layout("progenesis", "Progenesis", "maxfoldchange highestmeancondition", {"anova": "p"}),
    Layout(
        "mageck",
        "MAGeCK",
        "negpvalue pospvalue",
        {"negpvalue": "p-less", "pospvalue": "p-greater", "neglfc": "log2", "poslfc": ""},
        proof="negscore",
    ),
    Layout("mageck", "MAGeCK", "pneg ppos", {"pneg": "p-less", "ppos": "p-greater"}, proof="loneg"),
    Layout("mageck", "MAGeCK", "sgrna plow phigh ptwosided", {"ptwosided": "p", "sgrna": "id", "score": ""}),
    Layout("mageck", "MAGeCK", "gene sgrna beta", proof="waldpvalue"),
    Layout("drugz", "DrugZ", "pvalsynth pvalsupp", {"pvalsynth": "p-less", "pvalsupp": "p-greater"}),
    Layout("plink", "PLINK", "snp p pr q i", {"pr": "", "orr": "", "betar": "", "q": ""}),  # a meta-analysis
    Layout("plink", "PLINK", "chrom id test obsct", {"test": "contrast"}),
    Layout("plink", "PLINK", "chr snp bp a1 p", {"test": "contrast", "fa": "", "fu": ""}, proof="fa"),
    Layout("plink", "PLINK", "chr snp bp a1 nmiss p", {"test": "contrast"}),
    Layout("plink", "PLINK", "snp emp1", {"emp1": "p", "emp2": "adjusted"}),
    Layout("magma", "MAGMA", "gene nsnps zstat p", {"zstat": ""}),  # the probit of p, whose sign is no direction
    Layout("gwas-ssf", "GWAS-SSF", "chromosome basepairlocation effectallele"),
    Layout("regenie", "REGENIE", "genpos log10p"),
    Layout(
        "regenie",
        "REGENIE",
        "name effect lcieffect ucieffect pval",  # --htp
        {"name": "id", "effect": "odds-ratio", "trait": "contrast"},
    ),
    Layout("bolt-lmm", "BOLT-LMM", "snp pboltlmminf"),
    Layout("saige", "SAIGE", "tstat var pvalue", {"tstat": "", "pvaluena": ""}, proof="beta se"),
    Layout("metal", "METAL", "markername allele1 direction", {"direction": ""}),
    Layout("", "", "betahat sebetahat lfsr", {"qvalue": "", "svalue": "", "lfdr": ""}),  # ashr's are not from p-values
    Layout("", "", "snp b p", {"b": "other"}),  # GCTA's format, which many others write
)
LAYOUT_NAMES = {layout.key: layout.tool for layout in LAYOUTS if layout.key} | {NO_LAYOUT.key: "No tool's layout"}

# Galaxy writes DESeq2's table with no header, and its annotation tool adds the last six columns.
GALAXY_DESEQ2 = "id baseMean log2FoldChange lfcSE stat pvalue padj chromosome start end strand biotype symbol"

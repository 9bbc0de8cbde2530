"""What tools and people call their columns. Names are written in lower case, without punctuation."""

# A role's names, best first. An effect's role is its scale, or "fold" where only the values can tell the scale.
NAMES = {
    "p": "waldpvalue pboltlmm pboltlmminf pvalue pvalues pval pvals p rawp pvaleur pwert prt prz prf prchisq pwald "
    "plrt pscore frequentistaddpvalue rawpvalue rawpval unadj unadjp probf probt featurep ttest",
    "log10p": "log10p log10pvalue log10pval logp logpvalue logpval mlog10p neglog10p neglog10pvalue neglogp nlog10p "
    "minuslog10p lp mlogp",
    "signed-log10p": "signedlog10p signedlogp",
    "adjusted": "padj padjust padjusted adjp adjpval adjpvalue pvaladj fdr qvalue qvalues qval q svalue bonferroni "
    "pvalueby pvalby pby falsediscoveryrate fwer benjamini holm lfdr locfdr",
    "z": "z zscore zscores zstat zstatistic zvalue zval waldz",
    "t": "t tstat tstatistic tstatistics tvalue tval tscore moderatedt modt tratio",
    "score": "stat statistic teststat teststatistic waldstat waldstatistic wald scores score signaltonoise",
    "squared": "f fstat fvalue fstatistic lr chisq chi2 chisquare",
    "df": "df dftotal degreesoffreedom degreesfree dof",
    "se": "lfcse se stderr stderror standarderror sebeta betase seb logorse selogfc selog2fc logfcse log2fcse slopese "
    "frequentistaddse1 sebetahat sebhat sehat shat bse secoef coefse",
    "log2": "log2foldchange log2fc logfc avglog2fc logfoldchanges logfoldchange log2foldchanges lfc l2fc log2ratio "
    "logratio log2fold studentsttestdifference welchsttestdifference ttestdifference summarylogfc logfold log2change "
    "log2fch log2r l2r log2enrichment",
    "ln": "lnfc lnfoldchange lnratio",
    "log10": "log10fc log10foldchange log10ratio",
    "fold": "foldchange fc foldchanges ratio fold foldregulation folddifference",
    "odds-ratio": "or oddsratio",
    "log-odds": "logor lnor logoddsratio",
    "other": "beta betahat bhat effect effectsize estimate coef coefficient logodds difference diff meandiff "
    "meandifference deltabeta deltapsi incleveldifference slope nes rho cor correlation methdiff "
    "frequentistaddbeta1 betas coeff coefs dpsi δpsi δβ cohensd hedgesg",
    "ratio": "hazardratio hr",
    "size": "maxfoldchange absfc fcabs absfoldchange absolutefoldchange",  # a ratio that is never under 1
    "higher": "highestmeancondition highestmean higherin highestin highergroup higherexpression upin "
    "upregulatedin enrichedin",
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
EFFECT_ROLES = ("log2", "ln", "log10", "odds-ratio", "log-odds", "fold", "other", "ratio")

_MODIFIERS = {
    "adjusting": "corr q lfdr falsediscovery fwer fwe familywise multipletesting multipletest multiplecomparison "
    "multiplecomparisons multtest mtc bh abh tsbh bky hochberg yekutieli holm hommel sidak šídák šidák storey ihw "
    "stepup stepdown maxt westfall tukey dunnett",
    "negating": "non not un no without before",
    "unsigning": "abs absolute max variability",
    "siding": "neg pos less greater",
    "diverting": "detection het heterogeneity hwe shapiro normality levene",
    "fillers": "student students welch s test ttest anova wald raw nominal unadjusted uncorrected unadj two sided "
    "tailed neg negative minus signed linear unlogged avg average abundance value",
    "testing": "vs versus wilcox wilcoxon mann mw mwu kruskal kw fisher chi chisq lrt lr f perm permutation emp "
    "empirical exact mod moderated limma lm glm logrank cox spearman pearson meta combined",
}
# Words that make a p-value an adjusted one, that undo those, that strip an effect of its sign, that make a p-value
# one-sided, that make it a check on the data and no result, that say nothing, and that name a test.
ADJUSTING, NEGATING, UNSIGNING, SIDING, DIVERTING, FILLERS, TESTING = (
    frozenset(words.split()) for words in _MODIFIERS.values()
)
# How adjusting words start, in any language or misspelling.
ADJUSTING_STEMS = r"(p|bh)?(adj(?!ac|uv)|ajd|ajust|aggiust|fdr|bonf)|benj|corr(ect|ig|eg|ett)|korrig|校正|调整"

UP_WORDS = ("up", "+", "1", "+1", "upregulated", "up-regulated", "increased", "positive", "pos", "higher")
DOWN_WORDS = ("down", "-", "−", "-1", "downregulated", "down-regulated", "decreased", "negative", "neg", "lower")
# Words that make a column a summary of samples, and so no sample.
SUMMARISING = frozenset(["mean", "means", "avg", "ave", "average", "median", "sd", "stdev", "std", "sem", "cv"])
# Of two groups, the one so named is what the other is compared with.
REFERENCES = ("control", "ctrl", "ctl", "normal", "healthy", "wt", "wildtype", "untreated", "vehicle", "mock", "sham")

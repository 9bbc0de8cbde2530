# Writes the tables beside it, each by its tool's own functions, from simulated data. Run it in this folder.
# expected.csv has each table's signed z and log2 fold change, worked out here from the fitted objects.
suppressMessages({library(limma); library(edgeR); library(DESeq2)})
set.seed(1)
n <- 40
genes <- sprintf("g%02d", 1:n)
group <- factor(rep(c("WT", "KO", "HET"), each = 3), c("WT", "KO", "HET"))
design <- model.matrix(~group)
shift <- outer(rnorm(n) * (1:n %% 4 == 0), c(0, 1.5, 0.7)[group])
logs <- matrix(rnorm(n * 9, 8, 0.4), n, dimnames = list(genes, NULL)) + shift
counts <- matrix(rnbinom(n * 9, mu = 200 * 2^shift, size = 20), n, dimnames = list(genes, NULL))

expected <- NULL
expect <- function(file, p, effect, contrast = "", signed = TRUE) {
  z <- qnorm(p / 2, lower.tail = FALSE) * if (signed) sign(effect) else 1
  expected <<- rbind(expected, data.frame(file, contrast, id = genes, z = signif(z, 7), effect = signif(effect, 7)))
}

fit <- eBayes(lmFit(logs, design))
write.table(topTable(fit, 2, Inf, confint = TRUE), "limma-toptable.txt")
expect("limma-toptable.txt", fit$p.value[, 2], fit$coefficients[, 2])
write.csv(topTable(fit, 2:3, Inf), "limma-f-test.csv")
expect("limma-f-test.csv", fit[, 2:3]$F.p.value, NA, signed = FALSE)
write.fit(fit[, 2:3], decideTests(fit[, 2:3]), "limma-write-fit.tsv", adjust = "BH")
for (k in 2:3) expect("limma-write-fit.tsv", fit$p.value[, k], fit$coefficients[, k], colnames(design)[k])

y <- estimateDisp(calcNormFactors(DGEList(counts, group = group)), design)
tests <- list(exact = exactTest(y, c("WT", "KO")), quasi = glmQLFTest(glmQLFit(y, design), coef = 2))
for (name in names(tests)) {
  file <- sprintf("edger-%s.csv", name)
  write.csv(topTags(tests[[name]], Inf), file)
  expect(file, tests[[name]]$table$PValue, tests[[name]]$table$logFC)
}
both <- glmLRT(glmFit(y, design), coef = 2:3)
write.csv2(topTags(both, Inf), "edger-two-coefficients.csv")
expect("edger-two-coefficients.csv", both$table$PValue, NA, signed = FALSE)

counts[3, ] <- 0
dds <- DESeq(DESeqDataSetFromMatrix(counts, data.frame(group), ~group), fitType = "mean", quiet = TRUE)
wald <- results(dds, name = "group_KO_vs_WT")
write.csv(as.data.frame(wald), "deseq2-wald.csv")
expect("deseq2-wald.csv", wald$pvalue, wald$log2FoldChange)
write.table(results(dds, name = "group_KO_vs_WT", tidy = TRUE), "deseq2-tidy.tsv", sep = "\t", row.names = FALSE)
expect("deseq2-tidy.tsv", wald$pvalue, wald$log2FoldChange)

write.csv(expected, "expected.csv", row.names = FALSE, quote = FALSE)
cat(sapply(c("limma", "edgeR", "DESeq2"), function(name) format(packageVersion(name))), "\n")

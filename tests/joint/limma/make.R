# Made-up log2 values in four unequal groups, with limma's tests. Run in this folder, with limma 3.54.1.
library(limma)
set.seed(1)
group <- factor(rep(c("a", "b", "c", "d"), c(3, 4, 2, 5)))
means <- matrix(0, 100, 4)
means[1:15, c(1, 3)] <- rnorm(15, 0, 2)
means[16:30, 1] <- rnorm(15, 0, 2)
x <- round(8 + means[, group] + matrix(rnorm(1400), 100) * 0.6 / sqrt(rchisq(100, 4)), 3)
dimnames(x) <- list(sprintf("g%03d", 1:100), paste0(group, "_", sequence(table(group))))
write.csv(data.frame(gene = rownames(x), x), "matrix.csv", row.names = FALSE, quote = FALSE)
write.csv(data.frame(sample = colnames(x), group), "samples.csv", row.names = FALSE, quote = FALSE)

design <- model.matrix(~ 0 + group)
colnames(design) <- levels(group)
tests <- function(...) eBayes(contrasts.fit(lmFit(x, design), makeContrasts(contrasts = c(...), levels = design)))
interaction <- topTable(tests("(a - b) - (c - d)"), number = Inf, sort.by = "none")
write.csv(signif(data.frame(
  interaction[c("logFC", "t", "P.Value", "adj.P.Val")],
  any_apart = tests("a - b", "c - d")$F.p.value,
  any_shared = tests("a - d", "b - d", "c - d", "a - b")$F.p.value
), 9), "tests.csv", row.names = FALSE, quote = FALSE)

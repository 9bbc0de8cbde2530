# Makes the files beside it, from made-up values. Run here with limma 3.54.1: Rscript make.R
library(limma)
set.seed(1)
samples <- data.frame(sample = paste0("s", 1:12), group = rep(c("treated", "plain"), 6),
                      batch = rep(c("a", "b", "c"), each = 4), age = round(runif(12, 20, 70)))
symbol <- paste0("G", c(1:150, sample(60, 50, replace = TRUE)))
gene <- as.integer(sub("G", "", symbol))
x <- matrix(rnorm(200 * 12), 200) * sqrt(0.3 / rchisq(200, 5)) + runif(200, 5, 11)
x <- x + outer(gene <= 15, 0.5 * (samples$group == "treated")) - outer(gene %in% 16:25, 0.6 * (samples$group == "treated"))
x <- x + outer(gene %in% 26:45, rnorm(12, 0, 0.4)) + outer(rnorm(200), 0.5 * (samples$batch == "b"))
x <- round(x, 3)
colnames(x) <- samples$sample
sets <- lapply(c(list(up = 1:15, down = 16:25, together = 26:45, three = 70:72),
                 setNames(lapply(5 * 1:8, sample, x = 170), paste0("random", 1:8))), function(i) paste0("G", i))

best <- order(-rowMeans(x))
best <- best[!duplicated(symbol[best])]
design <- with(samples, model.matrix(~ batch + age + I(group == "treated")))
result <- camera(x[best, ], ids2indices(sets, symbol[best]), design, inter.gene.cor = NA)

write.csv(data.frame(probe = paste0(1:200, "_at"), symbol, x), "matrix.csv", row.names = FALSE, quote = FALSE)
write.csv(samples, "samples.csv", row.names = FALSE, quote = FALSE)
writeLines(paste(names(sets), "na", sapply(sets, paste, collapse = "\t"), sep = "\t"), "sets.gmt")
write.csv(cbind(set = rownames(result), result), "camera.csv", row.names = FALSE, quote = FALSE)

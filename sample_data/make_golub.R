# Pooled t-tests of AML against ALL. Run from this folder; needs the multtest package.
data(golub, package = "multtest")
tests <- apply(golub, 1, function(x) t.test(x[golub.cl == 1], x[golub.cl == 0], var.equal = TRUE))
column <- function(pick) signif(vapply(tests, pick, numeric(1)), 6)
write.csv(data.frame(
  probe_id = golub.gnames[, 3],
  gene_name = trimws(golub.gnames[, 2]),
  # Each array was scaled to sd 1 after logging, so a difference of means is no fold change.
  effect = column(function(test) test$estimate[1] - test$estimate[2]),
  t = column(function(test) test$statistic),
  p_value = column(function(test) test$p.value)
), "golub.csv", row.names = FALSE)

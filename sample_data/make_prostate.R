# Pooled t-tests of cancer against healthy, as z-scores. Run from this folder; needs the sda package.
data(singh2002, package = "sda")
cancer <- singh2002$y == "cancer"
t <- apply(singh2002$x, 2, function(x) t.test(x[cancer], x[!cancer], var.equal = TRUE)$statistic)
z <- -sign(t) * qnorm(pt(-abs(t), df = length(cancer) - 2))
write.csv(data.frame(gene = sprintf("gene_%04d", seq_along(z)), z = signif(z, 12)),
          "prostate.csv", row.names = FALSE, quote = FALSE)

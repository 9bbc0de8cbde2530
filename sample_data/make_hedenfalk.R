# The published p-values and nothing else. Run from this folder; needs the qvalue package.
data(hedenfalk, package = "qvalue")
write.csv(data.frame(p_value = signif(hedenfalk$p, 6)), "hedenfalk.csv", row.names = FALSE, quote = FALSE)

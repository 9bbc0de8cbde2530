library(mashr)
set.seed(1)
shared_control <- 0.5 + diag(0.5, 3)
draw <- function(noise) {
  kind <- sample(4, 120, TRUE, c(0.55, 0.2, 0.1, 0.15))
  effects <- (kind == 2) * rnorm(120, 0, 4) + (kind == 3) * cbind(rnorm(120, 0, 5), 0, 0) +
    (kind == 4) * matrix(rnorm(360, 0, 3), 120)
  round(effects + matrix(rnorm(360), 120) %*% chol(noise), 3)
}
inputs <- list(independent = draw(diag(3)), shared_control = draw(shared_control), missing = draw(diag(3)))
inputs$missing[sample(360, 40)] <- NA
rows <- lapply(names(inputs), function(name) {
  z <- inputs[[name]]
  data <- mash_set_data(z, 1 + 0 * z, V = if (name == "shared_control") shared_control else diag(3))
  fit <- mash(data, cov_canonical(data), verbose = FALSE)
  data.frame(input = name, z = z, mean = signif(get_pm(fit), 5), sd = signif(get_psd(fit), 5), lfsr = signif(get_lfsr(fit), 5))
})
table <- do.call(rbind, rows)
names(table) <- sub(".condition_", ".", names(table), fixed = TRUE)
write.csv(table, "mashr.csv", row.names = FALSE, quote = FALSE)

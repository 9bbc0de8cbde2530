set.seed(1)
inputs <- list(
  prostate = read.csv("../../../sample_data/prostate.csv")$z,
  dense = round(rnorm(400) + rbinom(400, 1, 0.4) * rnorm(400, 0, 3), 4),
  outlier = round(c(rnorm(200), 40, -1000), 4),
  narrow = round(runif(50, -0.9, 0.9), 4)
)
rows <- lapply(names(inputs), function(name) {
  z <- inputs[[name]]
  fit <- ashr::ash(z, 1, mixcompdist = "normal")
  result <- data.frame(
    input = name, z = z, signif(fit$result[c("PosteriorMean", "PosteriorSD", "lfsr", "lfdr")], 7),
    null_share = signif(ashr::get_pi0(fit), 7), log_likelihood = round(fit$loglik, 4)
  )
  # The prostate data are a sample already, so a spread of their genes is enough.
  if (name == "prostate") result[order(-abs(z))[c(1:30, seq(100, 6000, 200))], ] else result
})
write.csv(do.call(rbind, rows), "ashr.csv", row.names = FALSE, quote = FALSE)

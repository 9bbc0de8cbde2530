# Seeded matrices, each with limma's answer beside it. Run from this folder. The files here are from limma 3.54.1.
library(limma)
set.seed(1)

simulate <- function(cases, controls, sd = sqrt(0.2 / rchisq(120, 4))) {
  values <- rnorm(120, 8, 2) + sd * matrix(rnorm(120 * (cases + controls)), 120)
  values[1:12, 1:cases] <- values[1:12, 1:cases] + rnorm(12, 0, 2)
  colnames(values) <- c(paste0("case", 1:cases), paste0("control", 1:controls))
  round(values, 3)
}

save_case <- function(name, values) {
  case <- startsWith(colnames(values), "case")
  fit <- suppressWarnings(eBayes(lmFit(values, cbind(1, case))))
  answer <- cbind(effect = fit$coefficients[, 2], t = fit$t[, 2], df = fit$df.total, p = fit$p.value[, 2])
  write.csv(cbind(values, signif(answer, 11)), paste0(name, ".csv"), row.names = FALSE, quote = FALSE)
}

save_case("complete", simulate(3, 3))
save_case("one_case", simulate(1, 3))
# One variance for all rows, exactly, makes the prior's degrees of freedom infinite.
save_case("equal_variances", round(rnorm(120, 8, 2) + t(replicate(120, c(sample(3) + rnorm(1), sample(3)))), 3) |>
  `colnames<-`(colnames(simulate(3, 3))))

values <- simulate(3, 4)
values[sample(length(values), 150)] <- NA
values[20, ] <- NA
values[21, ] <- c(NA, NA, NA, 5, 6, 5.5, 5.2)
values[22, ] <- c(7, NA, NA, 5, NA, NA, NA)
values[23, ] <- c(-Inf, 7, 7.5, 5, 6, 5.5, 5.2)
save_case("missing", values)

values <- simulate(3, 3)
values[20:22, ] <- c(0, 0.1, 7.3)
values[23, ] <- rep(c(6.1, 5.3), each = 3)
save_case("zero_variances", values)

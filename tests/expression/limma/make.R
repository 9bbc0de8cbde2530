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

# Sixteen samples in four groups, with unbalanced batches, an age, and partly paired patients.
sheet <- data.frame(
  sample = paste0("s", 1:16), genotype = rep(c("KO", "WT"), 8), diet = rep(c("fat", "lean"), each = 8),
  batch = c(1, 1, 1, 2, 2, 2, 3, 3, 1, 2, 3, 3, 3, 1, 2, 3), age = round(runif(16, 20, 70)),
  patient = paste0("p", c(rep(1:7, each = 2), 8, 9))
)
write.csv(sheet, "design_sheet.csv", row.names = FALSE, quote = FALSE)
values <- simulate(8, 8)[1:80, ] + matrix(rnorm(80 * 3, 0, 0.5), 80)[, sheet$batch] + rnorm(80, 0, 0.01) %o% sheet$age
values <- round(values, 2)
values[41:80, ][sample(40 * 16, 90)] <- NA
values[41, sheet$batch == 2] <- NA
colnames(values) <- sheet$sample
write.csv(values, "design_values.csv", row.names = FALSE, quote = FALSE)

ko <- sheet$genotype == "KO"
answer <- function(x, formula, coefficient = "koTRUE") {
  fit <- suppressWarnings(eBayes(lmFit(x, model.matrix(formula, sheet))))
  cbind(effect = fit$coefficients[, coefficient], t = fit$t[, coefficient], df = fit$df.total)
}
answers <- data.frame(
  batch = answer(values, ~ ko + factor(batch)),
  covariates = answer(values, ~ ko + factor(batch) + diet + age),
  pairs = answer(values, ~ patient + ko),
  normalised = answer(normalizeQuantiles(values), ~ ko),
  interaction = answer(values, ~ ko * diet + factor(batch), "koTRUE:dietlean"),
  complete = rbind(answer(values[1:40, ], ~ ko + factor(batch) + diet + age), matrix(NA, 40, 3))
)
write.csv(signif(answers, 10), "design_answers.csv", row.names = FALSE, quote = FALSE)

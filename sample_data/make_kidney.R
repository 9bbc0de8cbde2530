# Kidney tumours and the normal tissue beside them, from GEO's GSE781 on its U133A arrays.
# Run from this folder; needs the GEOquery package, which ships the series' file.
series <- suppressMessages(GEOquery::getGEO(filename = system.file("extdata/GSE781_family.soft.gz", package = "GEOquery")))
arrays <- Filter(function(one) GEOquery::Meta(one)$platform_id == "GPL96", GEOquery::GSMList(series))
# A title starts with C (carcinoma) or N (normal) and the patient's code.
names(arrays) <- sub(" .*", "", vapply(arrays, function(one) GEOquery::Meta(one)$title, ""))
patient <- substring(names(arrays), 2)
arrays <- arrays[patient %in% patient[duplicated(patient)]]
arrays <- arrays[order(names(arrays))]

platform <- GEOquery::Table(GEOquery::GPLList(series)$GPL96)
column <- function(name) sapply(arrays, function(one) with(GEOquery::Table(one), get(name)[match(platform$ID, ID_REF)]))
# Neither condition looks at the groups, so the tests that remain are a whole table.
kept <- rowSums(column("ABS_CALL") == "P") >= 5 & grepl("^[^ ]+$", platform$`Gene Symbol`)
write.csv(
  data.frame(probe_id = platform$ID, symbol = platform$`Gene Symbol`, round(log2(column("VALUE")), 2))[kept, ],
  "kidney.csv", row.names = FALSE, quote = FALSE
)
described <- function(pattern) {
  vapply(arrays, function(one) sub(pattern, "\\1", grep(pattern, GEOquery::Meta(one)$description, value = TRUE)), "")
}
write.csv(data.frame(
  sample = names(arrays),
  tissue = ifelse(startsWith(names(arrays), "C"), "tumour", "normal"),
  patient = paste0("P", substring(names(arrays), 2)),
  sex = tolower(described(".*Gender = (\\w+).*")),
  accession = vapply(arrays, function(one) GEOquery::Meta(one)$geo_accession, "")
), "kidney_samples.csv", row.names = FALSE, quote = FALSE)

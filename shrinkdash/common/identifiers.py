"""Patterns of the ids that tables give their rows."""

ARRAY_PROBE = r"_[as]t$|^ILMN_\d|^A_\d+_P\d|^cg\d{8}$|^TC\w+\.(?:hg|mm|rn)\.\d$"  # Affymetrix, Illumina, Agilent
ENSEMBL_VERSION = r"(?i)^(ENS[A-Z]*\d{11})\.\d+$"  # the group is the id without it

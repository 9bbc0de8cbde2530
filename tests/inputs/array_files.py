"""One small made-up study, in each of the formats that array users have."""

SAMPLES = ("GSM1", "GSM2", "GSM3", "GSM4")
GROUPS = dict(zip(SAMPLES, ("KO", "KO", "WT", "WT"), strict=True))
VALUES = [[f"{row}_at", *(f"{5 + row % 7 + (row * column % 5) / 8}" for column in range(4))] for row in range(30)]
BODY = "".join("\t".join(row) + "\n" for row in VALUES)


def _line(tag, cells):
    return tag + "".join(f'\t"{cell}"' for cell in cells) + "\n"


SERIES_MATRIX = (
    _line("!Series_title", ['TGF-beta, and a 5" dish'])
    + "\n"
    + _line("!Sample_title", ["KO rep1", "KO rep2", "WT rep1", "WT rep2"])
    + _line("!Sample_geo_accession", SAMPLES)
    + _line("!Sample_type", ["RNA"] * 4)
    + _line("!Sample_characteristics_ch1", ["gleason score: 7", "genotype: KO", "gleason score: 6", "genotype: WT"])
    + _line("!Sample_characteristics_ch1", ["genotype: KO", "", "genotype: WT", "type: frozen"])
    + _line("!Sample_data_processing", ["log2 ratio"] * 4)
    + _line("!Sample_platform_id", ["GPL1"] * 4)
    + _line("!Sample_contact_name", ["A", "A", "B", "B"])
    + "!series_matrix_table_begin\n"
    + _line('"ID_REF"', SAMPLES)
    + "".join(f'"{name}"\t' + "\t".join(values) + "\n" for name, *values in VALUES)
    + "!series_matrix_table_end\n"
)

DATASET = (
    "^DATABASE = Geo\n^DATASET = GDS1\n!dataset_platform = GPL1\n!dataset_sample_type = RNA\n"
    "!dataset_value_type = transformed count\n"
    "^SUBSET = GDS1_1\n!subset_description = KO\n!subset_sample_id = GSM1,GSM2\n!subset_type = genotype\n"
    "^SUBSET = GDS1_2\n!subset_description = WT\n!subset_sample_id = GSM4,GSM3\n!subset_type = genotype\n"
    "^SUBSET = GDS1_3\n!subset_description = 035\n!subset_sample_id = GSM1,GSM3\n!subset_type = individual\n"
    "^DATASET = GDS1\n#ID_REF = Platform reference identifier\n#GSM1 = Value for GSM1: KO; left; src: kidney\n"
    "!dataset_table_begin\nID_REF\tIDENTIFIER\tGSM1\tGSM2\tGSM3\tGSM4\tGene ID\n"
    + "".join(f"{name}\tSym{row}\t" + "\t".join(values) + f"\t{row}\n" for row, (name, *values) in enumerate(VALUES))
    + "!dataset_table_end\n"
)

PROBES = [[name, f'"open, 1.5 kb {"or so " * (row % 4)}'.strip(), f"Sym{row}"] for row, (name, *_) in enumerate(VALUES)]
_COLUMNS = "#ID = the probe\n#Gene Title = log2 ratio\n#Gene Symbol = \n"
_PROBES = "ID\tGene Title\tGene Symbol\n" + "".join("\t".join(row) + "\n" for row in PROBES)
_MARKED = f"{_COLUMNS}!platform_table_begin\n{_PROBES}!platform_table_end\n"
PLATFORM = f"^PLATFORM = GPL1\n!Platform_title = First array\n{_MARKED}"
ANNOT = f"^Annotation\n!Annotation_platform = GPL1\n{_MARKED}"
FULL_TABLE = _COLUMNS + _PROBES


def soft_sample(name, platform, group, rows):
    table = "".join(f"{probe}\tP\t{value}\n" for probe, value in rows)
    return (
        f"^SAMPLE = {name}\n!Sample_type = RNA\n!Sample_characteristics_ch1 = genotype: {group}\n"
        f"!Sample_platform_id = {platform}\n#VALUE = RMA\n"
        f"!sample_table_begin\nID_REF\tABS_CALL\tVALUE\n{table}!sample_table_end\n"
    )


FAMILY = (
    "^DATABASE = GeoMiame\n^SERIES = GSE1\n"
    + "".join(f"!Series_sample_id = {name}\n" for name in SAMPLES)
    + PLATFORM
    + "".join(
        soft_sample(name, "GPL1", GROUPS[name], [(row[0], row[place]) for row in VALUES][:: -1 if place == 3 else 1])
        for place, name in enumerate(SAMPLES, 1)
    )
)

_NAMES = "\t".join(SAMPLES)
GCT_1_2 = f"#1.2\n30\t4\nName\tDescription\t{_NAMES}\n" + BODY.replace("_at\t", "_at\tna\t")
GCT_1_3 = (
    f"#1.3\n30\t4\t2\t2\nid\tp-value\tsymbol\t{_NAMES}\ngenotype\tna\tna\tKO\tKO\tWT\tWT\nage\tna\tna\t61\t-666\t7.5\t\n"
    + BODY.replace("_at\t", "_at\t0.5\tSym\t")
)
CLS = "4 2 1\n# KO WT\n0 0 1 1\n"
PERSEUS = f"{_NAMES}\tScore\tID\n#!{{Type}}E\tE\tE\tE\tN\tT\n#!{{C:genotype}}KO\tKO\tWT\tWT\t\t\n" + "".join(
    "\t".join([*values, "3.5", name]) + "\n" for name, *values in VALUES
)
AFFYMETRIX = (
    '##For information about the "Annotation file content, see the README\n#%chip_type=Made-up\n#%genome-version=1.5\n'
    '"Probe Set ID","Gene Title","Gene Symbol","Entrez Gene"\n'
    + "".join(f'"{name}","p value, 1.5","{symbol}","{row or "---"}"\n' for row, (name, _, symbol) in enumerate(PROBES))
)
ILLUMINA = (
    f"? Illumina, Inc.\n[Heading]\nNumber of Probes\t30\n[Probes]\n{_PROBES}[Controls]\nID\tGroup\nc1\tnegative\n"
)

MATRICES = {
    "series matrix": SERIES_MATRIX,
    "DataSet": DATASET,
    "family": FAMILY,
    "GCT 1.3": GCT_1_3,
    "Perseus": PERSEUS,
}
PLATFORMS = {"SOFT": PLATFORM, "annot": ANNOT, "full table": FULL_TABLE, "Illumina": ILLUMINA}

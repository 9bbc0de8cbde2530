"""An analysis as files: tables, gene lists, figures and the report."""

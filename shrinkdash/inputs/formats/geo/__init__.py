"""The files of NCBI's Gene Expression Omnibus."""

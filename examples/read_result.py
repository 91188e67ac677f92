"""Prints each storage's utilisation, its interval, and the share of single runs in which it passed 0.8.

usage: python3 read_result.py RESULT.h5
"""
import sys

import xarray

with xarray.open_dataset(sys.argv[1], group="storage/utilisation", engine="netcdf4") as busy:
    figures = busy[["estimate", "ci_low", "ci_high"]]
    figures["overloaded"] = (busy.samples > 0.8).sum("replication") / busy.samples.count("replication")
    print(figures.to_dataframe().to_csv(), end="")

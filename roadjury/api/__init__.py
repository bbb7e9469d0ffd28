"""The functions that `roadjury` offers to scripts and notebooks. The command line is a thin layer on them."""

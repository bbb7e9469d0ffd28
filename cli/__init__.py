"""The command line, one module per command."""

COMMANDS = (
    "add",
    "analyse",
    "calibrate",
    "cards",
    "compare",
    "consensus",
    "export",
    "infer",
    "report",
    "selftest",
    "workload",
)

"""The command line, one module per command."""

COMMANDS = (
    "add",
    "analyse",
    "calibrate",
    "compare",
    "consensus",
    "export",
    "infer",
    "report",
    "selftest",
    "workload",
)

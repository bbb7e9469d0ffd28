"""The errors that users are meant to read."""

from roadjury.engine.messages import Message


class InputError(Exception):
    """Input that cannot be used. `source` is the file, if there is one, and `cause` says where and why."""

    def __init__(self, cause: Message, source: object = None, script_advice: Message | None = None) -> None:
        super().__init__(cause, None if source is None else str(source), script_advice)
        self.cause = cause
        self.source: str | None = self.args[1]
        self.script_advice = script_advice
        """What to do on the command line. The window leaves it out, and offers its own controls."""

    def __str__(self) -> str:
        return f"{self.without_advice} {self.script_advice}" if self.script_advice else self.without_advice

    @property
    def without_advice(self) -> str:
        return f"{self.source}: {self.cause}" if self.source else str(self.cause)


class NothingRead(InputError):
    """Every input was refused. This has the cause of the first."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""

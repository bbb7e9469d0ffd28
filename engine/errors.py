"""The errors that users are meant to read."""

from roadjury.engine.messages import Message, verbatim


class InputError(Exception):
    """Input that cannot be used. `source` is the file, if there is one, and `cause` says where and why."""

    def __init__(self, cause: Message | str, source: object = None) -> None:
        super().__init__(cause, None if source is None else str(source))
        self.cause = verbatim(cause) if isinstance(cause, str) else cause
        self.source: str | None = self.args[1]

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}" if self.source else str(self.cause)


class NothingRead(InputError):
    """Every input was refused. This has the cause of the first."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""

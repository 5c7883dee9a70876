"""The errors that a user is shown."""


class CottonError(Exception):
    """A failure of Cotton or its servers. Commands exit 1."""


class InputError(CottonError):
    """Bad usage or input, found before anything was written. Commands exit 2."""

    def __init__(self, problem: str, remedy: str, *, file: str = "", place: str = "") -> None:
        self.problem, self.remedy, self.file, self.place = problem, remedy, file, place
        where = ", ".join(part for part in (file, place) if part)
        super().__init__(f"{where}: {problem}. {remedy}" if where else f"{problem}. {remedy}")

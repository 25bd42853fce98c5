class Error(RuntimeError):
    """A failure in cugfx. `code` says which kind, such as "invalid_argument", and the message gives the remedy."""

    __module__ = "cugfx"

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])

"""The error that commands print plainly."""


class Mistake(Exception):
    """Something that the operator can put right. Its text is printed as it is, without a traceback."""

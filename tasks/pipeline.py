"""The format of `pipelines/*.yaml`."""

from tasks.basics import Section


class Pipeline(Section):
    name: str = ""  # from the file's name
    description: str

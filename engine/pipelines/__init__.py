"""Steps whose checked output code passes on. A pipeline only ever reads."""

from engine.pipelines.run import Run, RunResult

__all__ = ["Run", "RunResult"]

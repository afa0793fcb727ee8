"""The audit trail in words."""

from typing import Any

from tasks.jsonio import dumps


def tell(entry: dict[str, Any]) -> str:
    """One log entry as one line."""
    details = (f"{name}={value if isinstance(value, str) else dumps(value)}" for name, value in entry.items())
    return f"{entry['kind']}: {' '.join(detail for detail in details if not detail.startswith('kind='))}"

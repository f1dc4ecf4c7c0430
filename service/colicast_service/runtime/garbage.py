"""How often a process that parses batches looks for reference cycles."""

import gc


def collect_less_often() -> None:
    """A batch is thousands of short-lived lists and no cycle, so most searches would be in vain."""
    gc.set_threshold(10_000)

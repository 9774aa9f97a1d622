"""Memory that has been freed, but that the allocators still hold."""

import pyarrow as pa


def release_memory() -> None:
    """Stages use different allocators and threads, so one cannot reuse what another has freed."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()

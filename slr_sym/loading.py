"""The lock under which the package imports its parts and compiles its kernels.

Python's import locks and Numba's compiler lock stay held in a child that is forked while another
thread has them. So a fork waits for this lock first.
"""

# These two lock themselves at a fork as well. Hooks run last registered first, and ours must be first.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401
import os
from threading import RLock

LOADING = RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=LOADING.acquire, after_in_parent=LOADING.release, after_in_child=LOADING.release
    )
